package io.rondo.proxy.http;

import com.google.common.base.Ticker;

/** A token bucket that starts full. Guava's limiter starts empty, and keeps one second's worth. */
public final class Allowance {
  private final double perNano;
  private final double burst;
  private final Ticker ticker;
  private double left;
  private long counted;

  /** Allows {@code perSecond} in the long run, and {@code burst} at once. */
  public Allowance(double perSecond, double burst, Ticker ticker) {
    this.ticker = ticker;
    counted = ticker.read();
    perNano = perSecond / 1e9;
    this.burst = burst;
    left = burst;
  }

  /** Takes one, if there is one. */
  public boolean take() {
    long now = ticker.read();
    left = Math.min(burst, left + (now - counted) * perNano);
    counted = now;
    if (left < 1) {
      return false;
    }
    left--;
    return true;
  }
}
