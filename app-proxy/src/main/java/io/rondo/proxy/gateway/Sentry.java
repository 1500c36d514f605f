package io.rondo.proxy.gateway;

import com.google.common.base.Ascii;
import io.netty.buffer.ByteBuf;
import io.rondo.proxy.http.Caller;
import io.rondo.proxy.http.End;
import io.rondo.proxy.http.Refusal;

/**
 * Ends a tunnel that speaks plain HTTP, in which writes would need no ticket. Every such request
 * names the protocol in its first line, and no server acts before that line is whole.
 */
final class Sentry implements End {
  private static final String MARK = "http/";

  private final End site;
  private final Caller caller;
  private int matched;
  private boolean begun;
  private boolean cleared;
  private boolean refused;

  Sentry(End site, Caller caller) {
    this.site = site;
    this.caller = caller;
  }

  @Override
  public void data(ByteBuf bytes) {
    if (!cleared && !refused) {
      bytes.forEachByte(this::readsOn);
      if (refused) {
        Refusal why = new Refusal(403, "under trustees, plain HTTP may not pass through a tunnel");
        site.abort(why);
        caller.abort(why);
      }
    }
    if (refused) {
      bytes.release();
    } else {
      site.data(bytes);
    }
  }

  private boolean readsOn(byte next) {
    if (!begun && (next == 0 || Character.isWhitespace(next))) {
      return true; // Servers skip blank lines.
    }
    // No method starts with a control character. TLS does, and names HTTP in its first message.
    cleared = begun ? next == '\n' : Character.isISOControl(next);
    begun = true;
    char letter = Ascii.toLowerCase((char) next);
    matched = letter == MARK.charAt(matched) ? matched + 1 : letter == MARK.charAt(0) ? 1 : 0;
    refused = matched == MARK.length();
    return !cleared && !refused;
  }

  @Override
  public void end() {
    site.end();
  }

  @Override
  public void abort(Refusal why) {
    site.abort(why);
  }

  @Override
  public boolean isFull() {
    return site.isFull();
  }

  @Override
  public void resume() {
    site.resume();
  }
}
