package io.rondo.core.agreement.internal;

import io.rondo.core.transport.internal.Reply;

/** A call, and the index that it waits for. */
final class Waiting {
  final Call call;
  final Reply<Answer> reply;
  long index = Long.MAX_VALUE;

  Waiting(Call call, Reply<Answer> reply) {
    this.call = call;
    this.reply = reply;
  }
}
