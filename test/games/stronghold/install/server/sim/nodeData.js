throw new Error('nodeData.js is for the server alone, and must never reach a client');
