programs=$(.ci/conda-program powershell)
npx tsx scripts/powershell-oracle/main.ts "$programs/pwsh"
