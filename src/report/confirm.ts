/** Asks on stderr. Anything but a yes, Ctrl-C included, is a no. */
export async function askToConfirm(message: string): Promise<boolean> {
  const { confirm } = await import('@clack/prompts');
  return (await confirm({ message, initialValue: false, output: process.stderr })) === true;
}
