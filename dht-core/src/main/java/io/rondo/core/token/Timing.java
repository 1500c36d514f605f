package io.rondo.core.token;

import java.time.Duration;

/**
 * What a member has measured of one view's token.
 *
 * @param rotation how long it last took to come back, less the time that it was parked
 * @param target how long that should take at most
 * @param holding how long this member last held it
 * @param visits how often it has come
 * @param isHere whether this member has it now
 */
public record Timing(
    Duration rotation, Duration target, Duration holding, long visits, boolean isHere) {}
