package io.rondo.core;

import java.util.Optional;

/**
 * What a watch saw.
 *
 * @param previous what the listener was last told, or empty if that was nothing or a removal
 * @param value what there is now, or empty after a removal or an expiry
 * @param afterGap whether changes between the two may have been missed, because the watch was cut
 *     off, the listener fell behind or the range is degraded; or earlier ones, which lost to
 *     another write across a partition that has since healed
 * @param <V> the type of the values
 */
public record Change<V>(Optional<V> previous, Optional<V> value, boolean afterGap) {}
