// Sets the clock of a Node process ahead. A file's creation cannot be back-dated, so this is how staged files grow old.
const ahead = Number(process.env.DAYS_LATER) * 86_400_000;
const { now } = Date;
Date.now = () => now() + ahead;
globalThis.Date = new Proxy(Date, { construct: (target, args) => new target(...(args.length ? args : [Date.now()])) });
