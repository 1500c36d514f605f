package io.rondo.core.routing.internal;

import io.rondo.core.ring.Neighbourhood;

/**
 * The owner's answer to a lookup.
 *
 * @param around the owner, with its neighbours if they were asked for
 * @param path the positions of the members that passed the lookup on
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and boxing would cost on every hop.
public record Found(Neighbourhood around, long[] path) {}
