/** Dragging with the browser's own means. Whatever can be dragged can also be done from a menu. */
import type { HTMLAttributes } from 'svelte/elements';

export interface Dragged {
  readonly role: 'dimension' | 'measure' | 'tile';
  readonly name: string;
}

type Attributes = HTMLAttributes<HTMLElement>;

/** A drop's own data cannot be read until it lands, and targets must know sooner. */
let dragged = $state.raw<Dragged>();

export const draggable = (item: Dragged): Attributes => ({
  draggable: true,
  ondragstart(event) {
    if (event.target !== event.currentTarget) return;
    event.dataTransfer?.setData('application/x-lochan', item.name);
    dragged = item;
  },
  ondragend: () => (dragged = undefined),
});

/** A place to drop on. Its descendants with `data-item` are the things that a drop can come between. */
export class DropZone {
  /** The place among the items that the pointer is over. */
  index = $state<number>();
  readonly #takes: (item: Dragged) => boolean;
  readonly attributes: Attributes;

  constructor(takes: (item: Dragged) => boolean, drop: (item: Dragged, index: number) => void, isUpright = false) {
    this.#takes = takes;
    const indexAt = ({ currentTarget, clientX, clientY }: DragEvent & { currentTarget: HTMLElement }): number =>
      [...currentTarget.querySelectorAll('[data-item]')].filter((item) => {
        const { left, right, top, bottom } = item.getBoundingClientRect();
        return isUpright
          ? clientY > (top + bottom) / 2
          : clientY > bottom || (clientY > top - 8 && clientX > (left + right) / 2);
      }).length;
    this.attributes = {
      ondragover: (event) => {
        if (!this.isInviting) return;
        event.preventDefault();
        this.index = indexAt(event);
      },
      ondragleave: () => (this.index = undefined),
      ondrop: (event) => {
        const item = this.isInviting && dragged;
        [this.index, dragged] = [undefined, undefined];
        if (!item) return;
        event.preventDefault();
        drop(item, indexAt(event));
      },
    };
  }

  /** Something that it takes is being dragged. */
  get isInviting(): boolean {
    return !!dragged && this.#takes(dragged);
  }

  /** For the styles of `.droppable`. */
  get classes(): Record<string, boolean> {
    return { droppable: this.isInviting, over: this.isInviting && this.index !== undefined };
  }
}
