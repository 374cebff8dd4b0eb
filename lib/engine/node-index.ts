import type { NodeCheck } from '@/lib/findings/rule';
import { isBeingRemoved } from '@/lib/locks/node';
import type { KubeObject } from '@/lib/locks/object';

type NodeState = Extract<NodeCheck, 'present' | 'being-removed' | 'gone'>;

export function judgeNode(node: KubeObject): NodeState {
  return isBeingRemoved(node) ? 'being-removed' : 'present';
}

/** Which Nodes exist, as far as their metadata tells. */
export class NodeIndex {
  private states: Map<string, NodeState> | null = null;

  /** Null until Nodes have been listed. */
  stateOf(name: string): NodeState | null {
    return this.states && (this.states.get(name) ?? 'gone');
  }

  replace(nodes: KubeObject[]): void {
    this.states = new Map(nodes.map((node) => [node.metadata.name, judgeNode(node)]));
  }

  set(node: KubeObject): void {
    this.states?.set(node.metadata.name, judgeNode(node));
  }

  delete(name: string): void {
    this.states?.delete(name);
  }
}
