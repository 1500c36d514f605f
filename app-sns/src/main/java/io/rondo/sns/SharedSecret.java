package io.rondo.sns;

import java.util.List;

/**
 * What a community's members see of a secret.
 *
 * @param needed how many shares open it
 * @param holders those of its holders who are still members
 * @param shares how many this member holds or has been given
 * @param asked whether this member has asked for it
 * @param waiting those who have asked, and lack the share that this member holds
 */
public record SharedSecret(
    PostId id,
    Person depositor,
    String title,
    int needed,
    List<Person> holders,
    int shares,
    boolean asked,
    List<Person> waiting) {}
