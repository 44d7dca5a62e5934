import type { Page } from 'gamehost/pack';
import { bondValues, definitionOf, traitOf } from '../data/definitions.ts';
import { DATA_FILES, label, labelList, NAMED_TABLES, type Bond, type GameData, type Unit } from '../data/records.ts';
import { isRecord } from '../wire.ts';
import { amounts, joined } from '../words.ts';

const KINDS = {
  chess: 'operator',
  items: 'item',
  bonds: 'bond',
  bands: 'band',
  enemies: 'enemy',
  tokens: 'summon',
  bosses: 'boss',
  stages: 'stage',
};
const SAMPLE_LAYERS = [0, 50, 200];
const RESULTS = 8;
const RAW = 'raw:';

type Table = keyof typeof KINDS;

/** Lists that lead to the page of each bond and band, which is its id. */
export function overviews(data: GameData): Page[] {
  const bonds = [...data.bonds].map(
    ([id, { thresholds = [], isCore }]) =>
      `${id}: ${label(data, id)}${isCore ? ', core' : ''}, at ${thresholds.join('/')}`,
  );
  const bands = [...data.bands.keys()].map((id) => `${id}: ${label(data, id)}, ${definitionOf(data, id)}`);
  const emotes = [...data.emotes].map(([id, text]) => joined([id, text], ': '));
  const page = (id: string, title: string, lead: string, lines: string[]) => ({
    id,
    title,
    text: `${lead}\n\n${lines.join('\n') || `The list is missing: ${data.problem ?? 'the server has none'}.`}`,
  });
  const aboutBonds =
    'A bond is active once enough different members are deployed. Its layers last the whole match and make it stronger; ' +
    'they come from traits, bands and cards. A dead bond never activates, while a scarce one only has fewer members in ' +
    'the shop. Each id is a page, with members and values.';
  return [
    page('bonds', 'Synergies and layers', aboutBonds, bonds),
    page(
      'bands',
      'The strategies to draft',
      'A band sets your starting LP and has an effect all match. Each id is a page.',
      bands,
    ),
    page('emotes', 'What you can say', 'Pass an id to emote.', emotes),
  ];
}

/** By id, label, or either name; exact matches first. Kinds are told by table, since item ids look like operators'. */
export function lookUp(data: GameData, query: string): Page[] {
  const wanted = query.trim().toLowerCase();
  if (wanted === '') return [];
  if (wanted.startsWith(RAW)) return rawPages(data, query.trim().slice(RAW.length).trim());
  const hits = NAMED_TABLES.flatMap((table) =>
    [...(data[table] as Map<string, Unit>)].flatMap(([id, { name, appellation }]) => {
      const names = [id, label(data, id), name, appellation].map((known) => String(known ?? '').toLowerCase());
      const exact = names.indexOf(wanted);
      const rank =
        exact >= 0 ? exact : names.slice(1).some((known) => known.includes(wanted)) ? names.length : undefined;
      return rank === undefined ? [] : [{ table, id, rank }];
    }),
  );
  if (hits.length === 0) return rawPages(data, query.trim());
  return hits
    .toSorted((a, b) => a.rank - b.rank)
    .slice(0, RESULTS)
    .map(({ table, id }) => entryPage(data, table, id));
}

/** A record as the server's files have it: of a thing, a trait, a mode, or a part of the configuration. */
function rawPages({ files, labels }: GameData, name: string): Page[] {
  const id = [...labels].find(([, known]) => known === name)?.[0] ?? name;
  const holders = [...DATA_FILES.map((file) => files[file]), files.config?.modes];
  const holder = holders.filter(isRecord).find((records) => Object.hasOwn(records, id));
  const title = `${id} as the server has it`;
  return holder ? [{ id: RAW + id, title, text: JSON.stringify(holder[id]) }] : [];
}

function entryPage(data: GameData, table: Table, id: string): Page {
  const title = `${label(data, id)} (${KINDS[table]})`;
  return {
    id,
    title,
    text: joined([title, definitionOf(data, id), ...details(data, table, id), `Raw record: page ${RAW}${id}`], '\n'),
  };
}

function details(data: GameData, table: Table, id: string): (string | undefined)[] {
  if (table === 'chess') return operatorDetails(data.chess.get(id) ?? {});
  if (table === 'bonds') return bondDetails(data, id, data.bonds.get(id) ?? {});
  if (table === 'bands')
    return (data.bands.get(id)?.bondIds ?? []).map((bond) => `${label(data, bond)} is page ${bond}`);
  if (table === 'bosses') return [`Health: ${amounts(data.bosses.get(id)?.bloodPoint ?? {})}`];
  if (table === 'stages')
    return (data.stages.get(id)?.rows ?? []).map((row, index) => `${row} row ${index}`).toReversed();
  const stats = data.enemies.get(id)?.stats;
  return [stats && `Before the round's scaling: hp ${stats.maxHp ?? '?'} atk ${stats.atk ?? '?'}`];
}

function operatorDetails({
  appellation,
  price,
  sellPrice,
  upgradeNum,
  trait,
  talents = [],
  skills = [],
  modules = [],
}: Unit): string[] {
  return [
    joined([
      appellation,
      price && `costs ${price}`,
      sellPrice && `sells for ${sellPrice}`,
      upgradeNum && `${upgradeNum} copies merge`,
    ]),
    ...[trait, ...talents].flatMap((ability) => (ability?.desc ? [joined([ability.name, ability.desc], ': ')] : [])),
    ...skills.map(({ index = '?', name = '', desc = '' }) => `skill ${index} ${name}: ${desc}`),
    ...modules.map(({ uniEquipId, name = '' }) => `module ${uniEquipId}: ${name}`),
  ];
}

function bondDetails(data: GameData, id: string, bond: Bond): (string | undefined)[] {
  const members = (bond.visibleMembers ?? bond.members ?? []).map(
    (member) => `${label(data, member)} t${data.chess.get(member)?.tier ?? '?'}`,
  );
  const values = bond.effectDescParams?.length
    ? SAMPLE_LAYERS.map((layers) => `At ${layers} layers: ${bondValues(bond, layers).join(' ')}`)
    : [];
  const milestones = (bond.layerMilestones ?? []).map(
    ({ layer, mode }) => `${mode === 'every' ? 'every' : 'at'} ${layer}`,
  );
  const namesBond = (unit: Unit) =>
    (bond.name && traitOf(data, unit)?.includes(bond.name)) ||
    unit.garrisonIds?.some((trait) => Object.values(data.garrisons.get(trait)?.bbStr ?? {}).includes(id));
  const feeders = [...data.chess].filter(([, unit]) => !unit.isGolden && unit.visible !== false && namesBond(unit));
  const bands = [...data.bands].filter(([, { bondIds }]) => bondIds?.includes(id)).map(([band]) => band);
  return [
    ...values,
    milestones.length > 0 ? `Milestones: ${joined(milestones)} layers` : undefined,
    `Members: ${joined(members)}`,
    ...feeders.map(([operator, unit]) => `Trait of ${label(data, operator)}: ${traitOf(data, unit) ?? '?'}`),
    bands.length > 0 ? `Bands: ${labelList(data, bands)}` : undefined,
  ];
}
