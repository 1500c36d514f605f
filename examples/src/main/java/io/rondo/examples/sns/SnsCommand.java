package io.rondo.examples.sns;

import picocli.CommandLine.Command;

/** {@code rondo sns}. */
@Command(
    name = "sns",
    description = "An invitation-only social network with no server, in the browser.",
    footer = {"%nExample:", "  rondo sns serve"},
    subcommands = {
      ServeCommand.class,
      AccountCommands.Found.class,
      AccountCommands.Invite.class,
      AccountCommands.Join.class,
      AccountCommands.Link.class,
      ArchiveCommands.Export.class,
      ArchiveCommands.Import.class,
      FoafCommand.class
    })
public final class SnsCommand {}
