@import io.rondo.sns.Community
@param Page page
@param Community community
<span class="chip">@template.icon(name = community.access() == Community.Access.OPEN ? "open" : "closed")${page.say("access." + community.access())}</span>
