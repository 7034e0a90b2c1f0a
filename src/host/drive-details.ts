import { statfsSync } from 'node:fs';
import type { Drive } from '../paths/drive-map.ts';
import { sameName } from '../paths/windows-path.ts';

export type DriveKind = 'local' | 'removable' | 'remote' | 'optical' | 'ram' | 'unknown';

export interface DriveDetails {
  label: string | null;
  kind: DriveKind;
  fileSystem: string | null;
}

/** The part of systeminformation's answer that is used. */
export interface Volume {
  mount: string;
  label: string;
  physical: string;
  removable: boolean;
  fsType: string;
}

const DEADLINE_MS = 8000;

const KINDS: Partial<Record<string, DriveKind>> = {
  Local: 'local',
  HDD: 'local',
  SSD: 'local',
  Network: 'remote',
  'CD/DVD': 'optical',
  RAM: 'ram',
};

/** Empty when systeminformation fails or stalls, as it can on a lost network drive. */
export async function listVolumes(): Promise<Volume[]> {
  const { blockDevices } = await import('systeminformation/block-devices');
  const outOfTime = new Promise<Volume[]>((resolve) => setTimeout(resolve, DEADLINE_MS, []).unref());
  return Promise.race([blockDevices().catch(() => []), outOfTime]);
}

export function detailsOf({ hostRoot }: Drive, volumes: readonly Volume[]): DriveDetails {
  const volume = volumes.find(({ mount }) => sameName(mount, hostRoot.replace(/\\$/, '')));
  if (!volume) return { label: null, kind: 'unknown', fileSystem: null };
  const kind = volume.removable ? 'removable' : (KINDS[volume.physical] ?? 'unknown');
  return { label: volume.label || null, kind, fileSystem: volume.fsType || null };
}

export function spaceAt(hostPath: string): { bytes: number; freeBytes: number } {
  const { bsize, blocks, bavail } = statfsSync(hostPath);
  return { bytes: bsize * blocks, freeBytes: bsize * bavail };
}
