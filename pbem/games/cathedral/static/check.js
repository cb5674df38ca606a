// What the dice check knows of this game. The server makes it a part of check.html.
// Written from docs/log-format.md, and sharing no code with the server.

const DIE_NAMES = {
  red: {en: "red", cs: "červená"},
  blue: {en: "blue", cs: "modrá"},
  green: {en: "green", cs: "zelená"},
  yellow: {en: "yellow", cs: "žlutá"},
  white: {en: "white", cs: "bílá"},
};
const DICE = Object.keys(DIE_NAMES);
const TOKENS = ["wood", "brick", "stone", "gold", "emerald", "amethyst", "rubles", "recognition"];
const GUILDS = ["craftsmen", "teamsters", "merchants", "clergy"];

/** Decks are sorted by code point, as UTF-8 bytes are. A plain sort would go by UTF-16. */
function deck(names) {
  return names.map(name => [toHex(utf8(name)), name])
    .sort(([first], [second]) => first < second ? -1 : 1).map(([, name]) => name);
}

function deal(dice, components, players) {
  const tokens = dice.shuffle(TOKENS), first = tokens.indexOf("recognition");
  const placed = Object.fromEntries(dice.shuffle(DICE).map(
    (die, offset) => [die, {space: (first + offset) % 8 + 1, pips: dice.roll()}]));
  const cards = GUILDS.map(guild => dice.shuffle(deck(Object.keys(components.guilds[guild])))[0]);
  const guilds = dice.shuffle(cards);
  return {tokens, dice: placed, guilds, towers: dealTowers(dice, components, players)};
}

function dealTowers(dice, {plans, cards, tiles}, players) {
  const plan = plans[players][dice.draw(plans[players].length)];
  const [bases, middles, domes] = ["base", "middle", "dome"].map(
    kind => dice.shuffle(deck(Object.keys(cards[kind]))));
  const inPlay = Object.keys(tiles).filter(name => (tiles[name].min_players ?? 2) <= players);
  const pile = dice.shuffle(deck(inPlay));
  demand(plan.every(height => height <= 8), "misshapen");
  return plan.map(height => Array.from({length: height}, (_, level) => ({
    card: (level === 0 ? bases : level === height - 1 ? domes : middles).shift(),
    tile: pile.shift(),
  })));
}

function rollsIn({pips}) {
  demand(Object.keys(pips).every(die => DICE.includes(die)), "impossibleRoll");
  return DICE.filter(die => die in pips).map(die => ({die, sides: 6, face: pips[die]}));
}

function checkScore({scores, winners}) {
  const best = Math.max(...Object.values(scores).map(({total}) => total));
  for (const {track, leftovers, towers, total} of Object.values(scores)) {
    demand(Object.values(towers).reduce((sum, each) => sum + each, track + leftovers) === total, "wrongScore");
  }
  demand(winners.length && winners.every(colour => scores[colour].total === best), "wrongScore");
}

GAMES.set("cathedral", {
  dice: DIE_NAMES,
  rollsOfDeal: data => DICE.map(die => ({die, sides: 6, face: data.deal.dice[die].pips})),
  checkDeal(data, dice, {components, players}) {
    demand(canonical(data.deal) === canonical(deal(dice, components, players)), "wrongDeal");
  },
  rollsOfMove: ({effects}) => effects.filter(({type}) => type === "DiceRolled").flatMap(rollsIn),
  checkMove: ({effects}) => effects.filter(({type}) => type === "GameScored").forEach(({result}) => checkScore(result)),
  endsGame: ({effects}) => effects.some(({type}) => type === "GameScored"),
});
