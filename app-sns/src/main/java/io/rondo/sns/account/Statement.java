package io.rondo.sns.account;

import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.PublicIdentity;
import io.rondo.sns.AccountId;
import io.rondo.sns.record.Stamp;
import io.rondo.sns.record.StoredFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The public part of an account's {@link Facts}. Readers take the newest among its devices.
 *
 * @param basis a digest of the facts, by which a device sees that this is out of date
 * @param foaf the profile and the friends, in Turtle
 * @param about the description with its line breaks, which readers of FOAF do not keep
 * @param readingKey what others seal to
 * @param endorsed whom it has invited or vouches for
 * @param tickets its invitations that it has not yet seen used
 */
public record Statement(
    Stamp stamp,
    String basis,
    String foaf,
    String about,
    @Nullable StoredFile picture,
    PublicIdentity readingKey,
    List<AccountId> endorsed,
    List<AccountId> expelled,
    List<NodeId> tickets,
    boolean left) {}
