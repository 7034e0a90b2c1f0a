// The cells of the comparison: each rule alone, each rule under every set of tokens, and the real hook.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { compareGuards, type Question, type Sides } from '../../src/trace/diff/compare.ts';
import type { GuardProcess } from '../../src/trace/diff/guard-process.ts';
import type { Cell } from '../../src/trace/diff/tally.ts';
import { ALLOW_TOKENS, type AllowToken } from '../../src/config/vocabulary.ts';
import { CATALOGUE, RULE_NAMES } from '../../src/guard/catalogue.ts';
import { JUDGE } from './base-tree.ts';
import type { Reply, Request, RuleQuestion } from './judge.ts';
import type { Machine } from './machine.ts';

export type Trees = Sides<string>;

/** `rule` is absent where the whole hook was asked. */
export type CorpusCell = Question & Cell & { rule?: string };

const HOOK_TIMEOUT_SECONDS = 60;
const JUDGE_TIMEOUT_MS = 600_000;

export async function compareTrees(trees: Trees, corpus: Question[], machine: Machine): Promise<CorpusCell[]> {
  const listed = await askBoth(trees, [], machine);
  const rules = [...new Set([...listed.base.rules, ...listed.branch.rules])];
  const alone = rules.flatMap((rule) => corpus.map((question) => ({ ...question, group: rule, rule, allow: [] })));
  const ruleCells = await compareRules(trees, alone, machine);

  const refused = ruleCells.filter(({ base }) => base === 'refused');
  const tokenCells = await compareRules(trees, refused.flatMap(underEveryTokenSet), machine);

  const shared = listed.base.rules.filter((rule) => listed.branch.rules.includes(rule));
  const strict = { rules: Object.fromEntries(shared.map((rule) => [rule, 'deny'])) };
  // A corrected command is no longer refused, so the litter rules are compared with correcting off.
  const uncorrected = (config: object): Sides<object> => ({
    base: listed.base.corrects ? { ...config, autoFix: false } : config,
    branch: { ...config, autoFix: false },
  });
  const defaultCells = await compareHooks(trees, corpus, 'hook, default config', uncorrected({}), machine);

  const policyRules: string[] = RULE_NAMES.filter((rule) => CATALOGUE[rule].kind === 'policy');
  const byPolicy = new Set(refused.filter(({ rule }) => policyRules.includes(rule)).map(({ place }) => place));
  const byAnyRule = new Set(refused.map(({ place }) => place));
  const needConfig = defaultCells.filter(
    ({ base, place }) => base !== 'refused' && byAnyRule.has(place) && !byPolicy.has(place),
  );
  const strictCells = await compareHooks(trees, needConfig, 'hook, every rule on', uncorrected(strict), machine);
  const forbidden = corpus.filter(({ place }) => byPolicy.has(place));
  const policyCells = await compareHooks(
    trees,
    forbidden,
    'hook, policy and correcting',
    { base: strict, branch: strict },
    machine,
  );

  return [...ruleCells, ...tokenCells, ...defaultCells, ...strictCells, ...policyCells];
}

/** Every set but the empty one, which has been asked already. */
function underEveryTokenSet(question: Question & RuleQuestion): (Question & RuleQuestion)[] {
  const tokenSets = ALLOW_TOKENS.reduce<AllowToken[][]>(
    (sets, token) => [...sets, ...sets.map((set) => [...set, token])],
    [[]],
  );
  return tokenSets.slice(1).map((allow) => {
    return {
      ...question,
      allow,
      group: 'with allow tokens',
      place: `${question.place} ${question.rule} ${allow.join()}`,
    };
  });
}

async function compareRules<Asked extends Question & RuleQuestion>(
  trees: Trees,
  questions: Asked[],
  machine: Machine,
): Promise<(Asked & Cell)[]> {
  const { base, branch } = await askBoth(trees, questions, machine);
  return questions.map((question, index) => ({
    ...question,
    base: base.outcomes[index] ?? 'crashed',
    branch: branch.outcomes[index] ?? 'crashed',
  }));
}

async function askBoth(trees: Trees, questions: RuleQuestion[], { cwd, env }: Machine): Promise<Sides<Reply>> {
  const request = JSON.stringify({ cwd, questions } satisfies Request);
  const askTree = async (tree: string): Promise<Reply> => {
    const options = { cwd: tree, env, maxBuffer: Number.POSITIVE_INFINITY, timeout: JUDGE_TIMEOUT_MS };
    const running = promisify(execFile)(process.execPath, ['--import', 'tsx', JUDGE], options);
    running.child.stdin?.on('error', () => {}).end(request);
    return JSON.parse((await running).stdout) as Reply;
  };
  const [base, branch] = await Promise.all([askTree(trees.base), askTree(trees.branch)]);
  return { base, branch };
}

function compareHooks(
  trees: Trees,
  questions: Question[],
  group: string,
  configs: Sides<object>,
  { cwd, env, configFile }: Machine,
): Promise<CorpusCell[]> {
  const hookOf = (side: keyof Trees): GuardProcess => {
    const file = `${configFile}.${side}`;
    writeFileSync(file, JSON.stringify(configs[side]));
    return {
      command: [
        process.execPath,
        join(trees[side], 'dist', 'drive-litter.cjs'),
        'hook',
        'pre-tool-use',
        '--assume-windows',
      ],
      cwd,
      env: { ...env, DRIVE_LITTER_CONFIG: file },
      timeoutSeconds: HOOK_TIMEOUT_SECONDS,
    };
  };
  const guards = { base: hookOf('base'), branch: hookOf('branch') };
  return compareGuards(
    guards,
    questions.map((question) => ({ ...question, group })),
    availableParallelism(),
  );
}
