@import io.rondo.sns.Device
@import java.util.List
@param Page page
@param List<Device> devices
@param boolean enrols
!{var me = page.frame().get().me(); var profile = me.profile();}
@template.layout(page = page, title = page.say("menu.settings"), section = "settings", content = @`
  <div class="row"><h1 class="grow">${page.say("menu.settings")}</h1>@template.languages(page = page)</div>
  <form id="profile" class="card stack" method="post" action="settings/profile" enctype="multipart/form-data">
    <h2>${page.say("profile")}</h2>
    <p class="faint">${page.say("profile.public")}</p>
    <div class="row">
      <label class="grow">${page.say("profile.name")}<input type="text" name="name" maxlength="100" value="${profile.name()}" required></label>
      <label class="grow">${page.say("profile.nick")}<input type="text" name="nick" maxlength="100" value="${profile.nick()}"></label>
    </div>
    <label>${page.say("profile.about")}<textarea name="about" rows="3" maxlength="10000">${profile.about()}</textarea></label>
    <label>${page.say("profile.homepage")}<input type="url" name="homepage" maxlength="2000" value="${profile.homepage()}" placeholder="https://"></label>
    <label>${page.say("profile.picture")}<input type="file" name="picture" accept="image/png,image/jpeg,image/gif,image/webp"></label>
    @if(me.picture().isPresent())
      <label class="tick"><input type="checkbox" name="removePicture">${page.say("profile.removePicture")}</label>
    @endif
    <button class="primary">${page.say("save")}</button>
  </form>
  <section class="card stack">
    <h2>${page.say("devices")}</h2>
    <ul id="devices" class="list" data-live>
      @for(Device device : devices)
        <li class="row">
          <div class="who grow">
            <bdi class="name">${device.name()}</bdi>
            <div class="faint">${page.say("device.added", page.words().time(device.added()))}</div>
          </div>
          @if(device.current())
            <span class="chip">${page.say("device.current")}</span>
          @else
            <form class="row" method="post" action="settings/devices/${device.id().toString()}/remove" data-confirm="${page.say("device.remove.sure", device.name())}">
              @if(device.needsRecoveryCode())
                <input class="grow" type="text" name="code" autocomplete="off" spellcheck="false" required placeholder="${page.say("recovery")}" aria-label="${page.say("recovery")}">
              @endif
              <button class="danger">${page.say("remove")}</button>
            </form>
          @endif
        </li>
      @endfor
    </ul>
    @template.admit(page = page, action = "settings/devices", label = "device.link", enrols = enrols)
  </section>
  <section class="card stack">
    <h2>${page.say("archive")}</h2>
    <p class="faint">${page.say("archive.what")}</p>
    <a class="button" href="settings/export.zip">${page.say("archive.export")}</a>
    <form id="import" class="row" method="post" action="settings/import" enctype="multipart/form-data">
      <input class="grow" type="file" name="file" accept=".zip" required aria-label="${page.say("archive")}">
      <button>${page.say("import")}</button>
    </form>
  </section>
  <section class="card stack">
    <h2>FOAF</h2>
    <p class="faint">${page.say("foaf.what")}</p>
    <div class="row">
      <a class="button" href="settings/foaf.rdf">${page.say("foaf.export", "RDF/XML")}</a>
      <a class="button" href="settings/foaf.ttl">${page.say("foaf.export", "Turtle")}</a>
    </div>
    <form id="foaf" class="row" method="post" action="settings/foaf" enctype="multipart/form-data">
      <input class="grow" type="file" name="file" required aria-label="FOAF">
      <button>${page.say("import")}</button>
    </form>
  </section>
  <details class="card">
    <summary>${page.say("leave")}</summary>
    <div class="stack">
      <form id="leave" class="stack" method="post" action="settings/leave">
        <label class="tick"><input type="checkbox" name="sure" required>${page.say("leave.sure")}</label>
        <button class="danger">${page.say("leave")}</button>
      </form>
      <p class="faint">${page.say("forget.what")}</p>
      @template.deed(page = page, action = "settings/forget", label = "forget", style = "danger", confirm = page.say("forget.sure"))
    </div>
  </details>
`)
