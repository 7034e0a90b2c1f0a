npm run test:agents
