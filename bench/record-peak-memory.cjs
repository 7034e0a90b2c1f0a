const { readFileSync, writeFileSync } = require('node:fs');

// resourceUsage().maxRSS would include the memory of the process that forked this one.
process.on('exit', () => {
  const [, kilobytes] = /VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'));
  writeFileSync(process.env.PEAK_MEMORY_FILE, kilobytes);
});
