npm run test:windows
