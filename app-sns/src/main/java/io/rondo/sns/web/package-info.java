/** The web client: one member's view of the network, served to that member's own browser. */
package io.rondo.sns.web;
