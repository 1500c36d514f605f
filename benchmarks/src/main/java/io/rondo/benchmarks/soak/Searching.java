package io.rondo.benchmarks.soak;

import io.rondo.bloom.Document;
import io.rondo.bloom.Hit;
import io.rondo.bloom.Hits;
import io.rondo.bloom.Query;
import io.rondo.bloom.SearchIndex;
import io.rondo.core.Node;
import io.rondo.core.identity.Identity;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** Adds, replaces and removes documents, and finds them through another node. */
final class Searching extends Workload {
  private static final int DOCUMENTS = 100;

  private final Identity publisher;
  private final SearchIndex writer;
  private final SearchIndex reader;
  private final Ledger<String, String> ledger = new Ledger<>();

  Searching(Node one, Node other, SplittableRandom random) {
    super("search", Duration.ofMillis(500), random);
    publisher = one.identity();
    writer = SearchIndex.open(one, "soak");
    reader = SearchIndex.open(other, "soak");
  }

  @Override
  void step() throws Exception {
    String id = "<" + random.nextInt(DOCUMENTS) + ">";
    if (random.nextInt(4) == 0) {
      ledger.write(id, Optional.empty(), () -> writer.remove(publisher, id));
    } else {
      String text = "document " + id + " " + Long.toHexString(random.nextLong());
      ledger.write(id, Optional.of(text), () -> writer.add(publisher, new Document(id, text)));
    }
    check(ledger, id, Optional.ofNullable(find(id).get(id)));
  }

  private Map<String, String> find(String substring) throws Exception {
    Hits hits = reader.find(Query.of(substring), 2 * DOCUMENTS).join();
    awaiting(!hits.isPartial(), "a whole answer");
    return hits.items().stream().collect(Collectors.toMap(Hit::id, Hit::text));
  }

  @Override
  void audit() throws Exception {
    Map<String, String> all = find("document");
    ledger.keys().forEach(id -> check(ledger, id, Optional.ofNullable(all.get(id))));
  }
}
