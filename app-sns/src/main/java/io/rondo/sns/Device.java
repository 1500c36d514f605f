package io.rondo.sns;

import io.rondo.core.identity.NodeId;
import java.time.Instant;

/**
 * One of an account's devices.
 *
 * @param current whether it is the one in use
 * @param needsRecoveryCode whether removing it from here takes the recovery code, as it does unless
 *     it was linked from this one
 */
public record Device(
    NodeId id, String name, Instant added, boolean current, boolean needsRecoveryCode) {}
