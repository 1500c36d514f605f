package io.rondo.sns.record;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.rondo.core.Registration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Those who want to hear of something. One that throws does not keep the news from the rest.
 *
 * @param <T> the news
 */
public final class Listeners<T> {
  private static final Logger log = LoggerFactory.getLogger(Listeners.class);
  private static final Executor THREADS =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("rondo-sns-%d").build());

  private final List<Consumer<T>> listeners = new CopyOnWriteArrayList<>();

  /**
   * Returns a listener that hands the news on, in order, to another thread. A user's listener goes
   * through this, as it may wait for the very call that is telling it.
   */
  public static <T> Consumer<T> detached(Consumer<T> listener) {
    Executor turns = MoreExecutors.newSequentialExecutor(THREADS);
    return news -> turns.execute(() -> listener.accept(news));
  }

  /** Adds a listener until the result is closed. */
  public Registration watch(Consumer<T> listener) {
    listeners.add(listener);
    return () -> listeners.remove(listener);
  }

  /** Tells every listener, on this thread. */
  public void tell(T news) {
    for (Consumer<T> listener : listeners) {
      try {
        listener.accept(news);
      } catch (RuntimeException e) {
        log.warn("a listener failed on {}", news, e);
      }
    }
  }
}
