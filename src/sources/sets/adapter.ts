import { present } from '../../core/errors';
import { vectorOf } from '../../core/vector';
import { encodeStripe, nullStripe } from '../../segments/encode';
import type { StripeReader } from '../../segments/segment';
import { asChange } from '../http/signature';

/** Reads a segment of one file among many as the dataset's fields, by a reader that knows only the file's own. */
export const adapted =
  (read: StripeReader): StripeReader =>
  async (segment, requests, signal) => {
    const { fields, constants } = present(segment.adapter, 'an adapter');
    const own = requests.flatMap(({ field, type }) => (field in fields ? [{ field: fields[field], type }] : []));
    const loaded = own.length > 0 ? await read(segment, own, signal).catch(asChange) : { stripes: [], bytesFetched: 0 };
    let next = 0;
    const stripes = requests.map(({ field, type }) => {
      if (field in fields) return loaded.stripes[next++];
      const value = constants[field] ?? null;
      if (value === null) return nullStripe(type, segment.rowCount);
      return encodeStripe(type, [vectorOf(type, new Array(segment.rowCount).fill(value))]).stripe;
    });
    return { ...loaded, stripes };
  };
