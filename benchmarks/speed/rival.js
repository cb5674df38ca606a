// boardgame.io with the Pig of examples/pig. Usage: node rival.js PORT FOLDER-OR-POSTGRESQL-URL
const { INVALID_MOVE } = require("boardgame.io/core");
const { Server, FlatFile } = require("boardgame.io/server");

const [port, store] = process.argv.slice(2);

const GOAL = 50;

const pig = {
  name: "pig",
  setup: ({ ctx }) => ({ banked: Array(ctx.numPlayers).fill(0), atStake: 0 }),
  moves: {
    roll: ({ G, random, events }) => {
      const rolled = random.D6();
      G.atStake = rolled === 1 ? 0 : G.atStake + rolled;
      if (rolled === 1) events.endTurn();
    },
    hold: ({ G, ctx, events }) => {
      if (!G.atStake) return INVALID_MOVE;
      G.banked[ctx.currentPlayer] += G.atStake;
      G.atStake = 0;
      events.endTurn();
    },
  },
  endIf: ({ G }) => {
    const winner = G.banked.findIndex((points) => points >= GOAL);
    if (winner >= 0) return { winner };
  },
};

function database() {
  if (!store.startsWith("postgresql:")) return new FlatFile({ dir: store });
  const { PostgresStore } = require("bgio-postgres");
  return new PostgresStore(store, { logging: false });
}

const server = Server({ games: [pig], db: database(), origins: false });
// Left alone, it would listen on every interface.
server.run({ port: { host: "127.0.0.1", port: Number(port) } }).then(() => {
  // FlatFile's sweep for expired keys reads every file, and crashes on one that is being written.
  require("node-persist").defaultInstance?.stopExpiredKeysInterval();
});
