// The load generator for both servers: a job on standard input, its timings on standard output.
// For either, a move is one JSON message out and one parsed state back, on an open connection.
// It shares the servers' cores, so it speaks the bare protocols: the usual clients weigh more.
const { on, once } = require("node:events");
const net = require("node:net");
const { json } = require("node:stream/consumers");
const WebSocket = require("ws");

// Keep-alive HTTP. Gives a function that posts JSON and insists on a 200.
async function connect(url) {
  const { host, hostname, port } = new URL(url);
  const socket = net.connect({ host: hostname, port, noDelay: true }).setEncoding("latin1");
  const chunks = on(socket, "data", { close: ["end"] });
  await once(socket, "connect");
  const more = async () => (await chunks.next()).value?.[0] ?? fail("the server hung up");
  return async (path, message, token = "") => {
    const body = JSON.stringify(message);
    socket.write(
      `POST ${path} HTTP/1.1\r\nHost: ${host}\r\nAuthorization: Bearer ${token}\r\n` +
        `Content-Type: application/json\r\nContent-Length: ${body.length}\r\n\r\n${body}`,
    );
    let answer = "";
    while (!answer.includes("\r\n\r\n")) answer += await more();
    const start = answer.indexOf("\r\n\r\n") + 4;
    const length = Number(/content-length: (\d+)/i.exec(answer)[1]);
    while (answer.length < start + length) answer += await more();
    if (!answer.startsWith("HTTP/1.1 200")) fail(answer);
    return JSON.parse(answer.slice(start));
  };
}

// Socket.IO over a WebSocket. Gives a function that emits an event and awaits another.
async function connectSocketIo(url, namespace) {
  const socket = new WebSocket(`${url}/socket.io/?EIO=4&transport=websocket`);
  const [PING, PONG, JOIN, EVENT] = ["2", "3", `40${namespace},`, `42${namespace},`];
  const packets = on(socket, "message", { close: ["close"] });
  socket.on("message", (packet) => packet.length === 1 && `${packet}` === PING && socket.send(PONG));
  const next = async (start) => {
    for (;;) {
      const packet = `${(await packets.next()).value?.[0] ?? fail("the server hung up")}`;
      if (packet.startsWith(start)) return packet;
    }
  };
  await next("0");
  socket.send(JOIN);
  await next(JOIN);
  return async (event, awaited) => {
    socket.send(EVENT + JSON.stringify(event));
    return JSON.parse((await next(`${EVENT}["${awaited}"`)).slice(EVENT.length));
  };
}

function fail(message) {
  throw new Error(message);
}

// Each side makes a game ready, untimed. It gives a function that plays the move of this number,
// and says whether there is another.
const sides = {
  async pbem(script) {
    let { prompt } = script;
    return async (number, post) => {
      const [colour, move] = script.moves[number];
      const path = `/api/games/${script.game}/moves`;
      ({ prompt } = await post(path, { prompt, move }, script.tokens[colour]));
      return number + 1 < script.moves.length;
    };
  },

  // One socket plays both seats, which spares the server a second copy of each update.
  async rival(mostMoves, url, post) {
    const { matchID } = await post("/games/pig/create", { numPlayers: 2 });
    const keys = [];
    for (const playerID of ["0", "1"]) {
      const player = { playerID, playerName: playerID };
      keys.push((await post(`/games/pig/${matchID}/join`, player)).playerCredentials);
    }
    const ask = await connectSocketIo(url, "/pig");
    await ask(["sync", matchID, "0", keys[0], 2], "matchData");
    let state = { G: { atStake: 0 }, ctx: { currentPlayer: "0" } };
    return async (number) => {
      const playerID = state.ctx.currentPlayer;
      const type = state.G.atStake >= 20 ? "hold" : "roll";
      const payload = { type, args: [], playerID, credentials: keys[playerID] };
      const update = ["update", { type: "MAKE_MOVE", payload }, number, matchID, playerID];
      [, , state] = await ask(update, "update");
      if (state._stateID !== number + 1) fail("a move was lost");
      return number + 1 < mostMoves && !state.ctx.gameover;
    };
  },
};

async function playAll(queue, post, latencies) {
  for (let move; (move = queue.shift()); ) {
    for (let number = 0, goesOn = true; goesOn; number++) {
      const began = performance.now();
      goesOn = await move(number, post);
      latencies.push((performance.now() - began) / 1000);
    }
  }
}

async function main() {
  const { side, url, clients, games } = await json(process.stdin);
  const posts = await Promise.all(Array.from({ length: clients }, () => connect(url)));
  const queue = [];
  for (const game of games) queue.push(await sides[side](game, url, posts[0]));
  const latencies = [];
  const began = performance.now();
  await Promise.all(posts.map((post) => playAll(queue, post, latencies)));
  const seconds = (performance.now() - began) / 1000;
  process.stdout.write(JSON.stringify({ seconds, latencies }), () => process.exit());
}

main();
