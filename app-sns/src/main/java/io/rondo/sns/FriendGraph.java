package io.rondo.sns;

import java.util.Map;
import java.util.Set;

/**
 * The friendships around a member.
 *
 * @param steps everyone in it, the nearest first, with their distance from the centre
 * @param friends each one's friends among them
 */
public record FriendGraph(
    Map<AccountId, Person> people,
    Map<AccountId, Integer> steps,
    Map<AccountId, Set<AccountId>> friends) {}
