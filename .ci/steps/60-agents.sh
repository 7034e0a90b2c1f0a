# The hooks' command lines in a real PowerShell, then the hooks in the five real clients.
POWERSHELL=$(.ci/conda-program powershell)/pwsh npx vitest run --project portable test/agents/hook-command
npm run test:agents
