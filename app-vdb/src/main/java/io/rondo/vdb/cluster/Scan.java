package io.rondo.vdb.cluster;

import com.google.common.collect.AbstractIterator;
import io.rondo.vdb.range.Check;
import io.rondo.vdb.range.Op;
import io.rondo.vdb.range.Span;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams a span of one range. Pages grow, and each is asked for as the one before arrives. */
final class Scan extends AbstractIterator<Entry> {
  private static final int FIRST_PAGE_BYTES = 32 << 10;

  private final Share share;
  private final byte @Nullable [] condition;
  private final int mostBytes;
  private Span rest;
  private int pageBytes = FIRST_PAGE_BYTES;
  private Site.@Nullable Call call;
  private Iterator<Entry> entries = Collections.emptyIterator();

  Scan(Share share, Span span, byte @Nullable [] condition, int mostBytes) {
    this.share = share;
    this.condition = condition;
    this.mostBytes = mostBytes;
    rest = span;
    call = ask();
  }

  private Site.Call ask() {
    return share.ask(
        Op.SCAN,
        out -> {
          rest.write(out);
          out.number(pageBytes).bytes(condition);
        });
  }

  boolean hasItsLastPage() {
    return call == null;
  }

  @Override
  protected @Nullable Entry computeNext() {
    while (!entries.hasNext()) {
      if (call == null) {
        return endOfData();
      }
      Page page = Page.read(share.answer(call));
      if (share.pin != null && page.version() != share.pin.version()) {
        page = Page.read(share.answer(ask())); // That one was asked for before the pin.
      }
      byte[] resume = page.resume();
      Span covered = resume == null ? rest : new Span(rest.from(), resume);
      share.read(List.of(new Check(covered, page.version(), page.digest())));
      entries = page.entries().iterator();
      call = null;
      if (resume != null) {
        rest = new Span(resume, rest.to());
        pageBytes = Math.max(pageBytes, Math.min(pageBytes * 4, mostBytes));
        call = ask();
      }
    }
    return entries.next();
  }
}
