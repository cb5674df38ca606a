// boardgame.io with a trivial game. Usage: node rival.js PORT FOLDER-OR-POSTGRESQL-URL
const { Server, FlatFile } = require("boardgame.io/server");

const [port, store] = process.argv.slice(2);

const counter = {
  name: "counter",
  setup: () => ({ count: 0 }),
  turn: { maxMoves: 1 },
  moves: {
    add: ({ G }) => {
      G.count += 1;
    },
  },
};

function database() {
  if (!store.startsWith("postgresql:")) return new FlatFile({ dir: store });
  const { PostgresStore } = require("bgio-postgres");
  return new PostgresStore(store, { logging: false });
}

const server = Server({ games: [counter], db: database(), origins: false });
// Left alone, it would listen on every interface.
server.run({ port: { host: "127.0.0.1", port: Number(port) } }).then(() => {
  // FlatFile's sweep for expired keys reads every file, and crashes on one that is being written.
  require("node-persist").defaultInstance?.stopExpiredKeysInterval();
});
