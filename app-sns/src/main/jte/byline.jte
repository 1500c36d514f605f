@import io.rondo.sns.WikiRevision
@param Page page
@param WikiRevision revision
<p class="faint">@template.name(person = revision.author()) · @template.time(page = page, at = revision.id().time())</p>
