/** Communities: their lists of members, keys, wikis and shared secrets. */
package io.rondo.sns.community;
