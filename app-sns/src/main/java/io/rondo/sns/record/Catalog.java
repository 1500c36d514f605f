package io.rondo.sns.record;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Iterables;
import io.rondo.core.BlobId;
import io.rondo.core.SignedBucket;
import io.rondo.core.async.Futures;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * The names of all that a device has written, since signed records cannot be listed. A name is
 * entered before its record exists. Only removing a device and leaving read it.
 */
public final class Catalog {
  private static final int PAGE = 64;
  private static final int MAX_NAME_CHARS = 2000;
  private static final String HEAD = "head";

  /** A document, or else a blob. */
  record Item(String name, boolean blob) {
    Item {
      checkArgument(
          name.length() <= MAX_NAME_CHARS, "a name has up to %s characters", MAX_NAME_CHARS);
      name = blob ? new BlobId(name).hex() : name;
    }
  }

  record Page(int before, List<Item> items) {}

  private final SignedBucket<byte[]> bucket;
  private final Identity device;
  private final Batches<String, Item, Void> additions = new Batches<>(this::append);

  /** Opens the catalogs, to write that of {@code pen}. */
  public Catalog(Pen pen) {
    bucket = pen.node().signed("sns/catalogs/1", byte[].class);
    device = pen.device();
  }

  CompletableFuture<Void> add(Item item) {
    return additions.submit(HEAD, item);
  }

  private CompletableFuture<Void> append(String key, List<Item> added) {
    return read(device.id(), key)
        .thenCompose(
            found -> {
              Page head = found.orElse(new Page(0, List.of()));
              List<Page> pages = new ArrayList<>();
              for (List<Item> some :
                  Iterables.partition(Iterables.concat(head.items, added), PAGE)) {
                pages.add(new Page(head.before + pages.size(), some));
              }
              Page last = pages.remove(pages.size() - 1);
              return Futures.map(pages, page -> write(Integer.toString(page.before), page))
                  .thenCompose(written -> Tasks.discard(write(key, last)));
            });
  }

  /** Calls {@code step} on each of a device's items, a page at a time. */
  CompletableFuture<Void> forEach(NodeId owner, Function<Item, CompletableFuture<Void>> step) {
    CompletableFuture<Void> end = new CompletableFuture<>();
    walk(owner, HEAD, Integer.MAX_VALUE, step, end);
    return end;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failure goes to the end.
  private void walk(
      NodeId owner,
      String key,
      int below,
      Function<Item, CompletableFuture<Void>> step,
      CompletableFuture<Void> end) {
    read(owner, key)
        .thenCompose(
            found ->
                Futures.map(found.map(Page::items).orElse(List.of()), 8, step)
                    .thenApply(all -> Math.min(below, found.map(Page::before).orElse(0))))
        .whenComplete(
            (before, failure) -> {
              if (failure != null) {
                end.completeExceptionally(failure);
              } else if (before <= 0) {
                end.complete(null);
              } else {
                walk(owner, Integer.toString(before - 1), before - 1, step, end);
              }
            });
  }

  CompletableFuture<Void> clear() {
    return bucket.remove(device, HEAD);
  }

  private CompletableFuture<Optional<Page>> read(NodeId owner, String key) {
    return bucket
        .get(owner, key)
        .thenApply(found -> found.flatMap(page -> Format.decode(page.value(), Page.class)));
  }

  private CompletableFuture<Long> write(String key, Page page) {
    return bucket.put(device, key, Format.encode(page));
  }
}
