import { transcripts as claude } from './claude/transcript.ts';
import { transcripts as codex } from './codex/transcript.ts';
import { transcripts as copilot } from './copilot/transcript.ts';
import { transcripts as gemini } from './gemini/transcript.ts';
import type { AgentName } from './index.ts';
import { transcripts as opencode } from './opencode/transcript.ts';
import type { TranscriptFormat } from './recorded-call.ts';

export const TRANSCRIPTS: Record<AgentName, TranscriptFormat> = { claude, codex, gemini, copilot, opencode };
