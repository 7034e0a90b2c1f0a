npm ci --ignore-scripts --no-audit --no-fund
npm run lint
npm run typecheck
