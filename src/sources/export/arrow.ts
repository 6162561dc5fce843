import { AsyncByteQueue, RecordBatchFileWriter } from 'apache-arrow';
import { toRecordBatch, toSchema } from '../../core/arrow-out';
import type { Field } from '../../core/types';
import type { Batch } from '../../core/vector';
import { joinBytes } from '../bytes';

/** Holds what the writer has written until it is taken. */
class Written extends AsyncByteQueue {
  readonly #parts: Uint8Array[] = [];

  override write(bytes: Uint8Array): void {
    this.#parts.push(bytes);
  }

  take(): Uint8Array {
    return joinBytes(this.#parts.splice(0));
  }
}

/** Rows as an Arrow IPC file. */
export async function* arrowFile(
  fields: readonly Field[],
  batches: AsyncIterable<Batch> | Iterable<Batch>,
  metadata: Readonly<Record<string, string>>,
): AsyncGenerator<Uint8Array> {
  const schema = toSchema(fields, metadata);
  const written = new Written();
  const writer = new RecordBatchFileWriter().reset(written, schema);
  for await (const batch of batches) {
    if (batch.rowCount === 0) continue;
    writer.write(toRecordBatch(schema, batch));
    yield written.take();
  }
  writer.finish();
  yield written.take();
}
