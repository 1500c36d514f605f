package io.rondo.sns.community;

import io.rondo.sns.AccountId;

/**
 * An account's own word that it wants to be in a community.
 *
 * @param administrator the only one whose list and key the account accepts, until that one names a
 *     successor; so a rival claim to the name cannot draw its members' writings
 * @param founded see {@link Charter#founded}
 * @param number tells a new request from one that has been answered
 */
record Application(Name community, AccountId administrator, long founded, long number) {}
