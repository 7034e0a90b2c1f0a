// The makers' own clients: which version of each is run, and how to point it at the scripted model.
import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** Each run has a network of its own, so the port is always free. */
export const MODEL_PORT = 8123;
const URL = `http://127.0.0.1:${MODEL_PORT}`;
const KEY = 'made-up-key';
const PROMPT = 'Do the task';
const PLATFORM = `linux-${process.arch}`;

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'drive-litter', 'agent-clients');

const patchAdding = (path) => `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch\n`;

/**
 * `homeFiles` are relative to the scratch home. `forbidding` is how a user forbids `mkdir` and `git init`, and
 * `attended` starts the client so that it can ask a person, as it will about `git init` without `allowingAll`.
 */
export const CLIENTS = {
  claude: {
    package: '@anthropic-ai/claude-code',
    version: '2.1.358',
    program: `@anthropic-ai/claude-code-${PLATFORM}/claude`,
    args: (drives) => [
      '-p',
      PROMPT,
      '--permission-mode',
      'default',
      '--allowedTools',
      'Bash,Write',
      '--add-dir',
      drives,
    ],
    env: {
      ANTHROPIC_BASE_URL: URL,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
    },
    attended: {
      protocol: 'claude',
      args: `-p --input-format stream-json --output-format stream-json --verbose --permission-prompt-tool stdio
        --permission-mode default`.split(/\s+/),
      allowingAll: ['--allowedTools', 'Bash'],
    },
    forbidding: { args: ['--disallowedTools', 'Bash(mkdir:*),Bash(git init:*)'] },
    shell: (command) => ['Bash', { command }],
    write: (path) => ['Write', { file_path: path, content: 'x' }],
  },

  codex: {
    package: '@openai/codex',
    version: '0.177.3',
    program: '.bin/codex',
    // The last switch stands in for the review that a person gives each hook.
    args: (drives) => [
      'exec',
      PROMPT,
      '--sandbox',
      'workspace-write',
      '--add-dir',
      drives,
      '--trust',
      '--dangerously-bypass-hook-trust',
    ],
    attended: {
      protocol: 'codex',
      args: ['app-server'],
      files: { '.codex/rules/default.rules': 'prefix_rule(pattern=["git", "init"], decision="prompt")\n' },
    },
    env: { MODEL_KEY: KEY },
    homeFiles: {
      '.codex/config.toml': `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics = { enabled = false }
feedback = { enabled = false }
features = { apps = false, plugins = false }
model_providers.scripted = { name = "scripted", base_url = "${URL}/v1", env_key = "MODEL_KEY", wire_api = "responses" }
`,
    },
    forbidding: {
      files: {
        '.codex/rules/default.rules': `prefix_rule(pattern=["mkdir"], decision="forbidden")
prefix_rule(pattern=["git", "init"], decision="forbidden")
`,
      },
    },
    shell: (cmd, workdir?) => ['exec_command', { cmd, workdir }],
    write: (path) => ['apply_patch', patchAdding(path)],
  },

  gemini: {
    package: '@google/gemini-cli',
    version: '0.72.0',
    program: '.bin/gemini',
    args: (drives) => [
      '-p',
      PROMPT,
      '-m',
      'gemini-2.5-flash',
      '--approval-mode',
      'yolo',
      '--include-directories',
      drives,
    ],
    env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: URL, GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    homeFiles: {
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      }),
    },
    forbidding: {
      files: {
        '.gemini/policies/forbidden.toml': `[[rule]]
toolName = "run_shell_command"
commandPrefix = ["mkdir", "git init"]
decision = "deny"
priority = 900
`,
      },
    },
    shell: (command, folder?) => ['run_shell_command', { command, dir_path: folder }],
    write: (path) => ['write_file', { file_path: path, content: 'x' }],
  },

  copilot: {
    package: '@github/copilot',
    version: '1.0.102',
    program: `@github/copilot-${PLATFORM}/copilot`,
    args: (drives) => ['-p', PROMPT, '--allow-all-tools', '--add-dir', drives, '--trust-folder', '--no-auto-update'],
    attended: { protocol: 'acp', args: ['--acp', '--no-auto-update'], allowingAll: ['--allow-all-tools'] },
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: `${URL}/v1`,
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: 'scripted',
      // It unpacks itself there.
      XDG_CACHE_HOME: join(CACHE, 'copilot-unpacked'),
    },
    forbidding: { args: ['--deny-tool', 'shell(mkdir)', '--deny-tool', 'shell(git init)'] },
    shell: (command) => ['bash', { command, description: 'A step' }],
    write: (path) => ['create', { path, file_text: 'x' }],
    // Only a GPT model is given patches.
    withPatches: {
      env: { COPILOT_MODEL: 'gpt-5.4', COPILOT_PROVIDER_WIRE_API: 'responses' },
      write: (path) => ['apply_patch', patchAdding(path)],
    },
  },

  opencode: {
    package: 'opencode-ai',
    version: '1.19.5',
    program: `opencode-${PLATFORM}/bin/opencode`,
    args: () => ['run', PROMPT, '--title', 'test'],
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      npm_config_offline: 'true',
    },
    homeFiles: {
      '.config/opencode/opencode.json': JSON.stringify({
        share: 'disabled',
        model: 'scripted/plain',
        enabled_providers: ['scripted'],
        permission: { external_directory: 'allow' },
        provider: {
          scripted: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${URL}/v1`, apiKey: KEY },
            models: { plain: {}, 'gpt-5.4': {} },
          },
        },
      }),
    },
    forbidding: { env: { OPENCODE_PERMISSION: JSON.stringify({ bash: { 'mkdir *': 'deny', 'git init *': 'deny' } }) } },
    shell: (command, workdir?) => ['bash', { command, workdir, description: 'A step' }],
    write: (path) => ['write', { filePath: path, content: 'x' }],
    withPatches: {
      args: ['-m', 'scripted/gpt-5.4'],
      write: (path) => ['apply_patch', { patchText: patchAdding(path) }],
    },
  },
};

/** Downloads the pinned version of a client, unless it is there. */
export function installOnce({ package: packageName, version }, prefix, moreOptions = []) {
  const marker = join(prefix, 'installed');
  if (existsSync(marker)) return;
  const options = ['--ignore-scripts', '--no-audit', '--no-fund', '--prefix', prefix, ...moreOptions];
  execFileSync('npm', ['install', ...options, `${packageName}@${version}`], { stdio: 'pipe' });
  writeFileSync(marker, '');
}

/** The path of the pinned client. No program of the same name on this machine is used. */
export function installedClient(name) {
  const prefix = join(CACHE, `${name}-${CLIENTS[name].version}`);
  installOnce(CLIENTS[name], prefix);
  return join(prefix, 'node_modules', CLIENTS[name].program);
}
