# The hooks' command lines in a real PowerShell, then the hooks in the five real clients.
if ! command -v ip >/dev/null; then
  apt-get update -qq
  apt-get install -qq --yes --no-install-recommends iproute2
fi
POWERSHELL=$(.ci/conda-program powershell)/pwsh npx vitest run --project portable test/agents/hook-command
npm run test:agents
