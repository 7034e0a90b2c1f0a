npm run test:windows
bash scripts/test-under-wine.sh
