@import io.rondo.sns.Message
@import io.rondo.sns.Messages
@import io.rondo.sns.Person
@import java.util.List
@import java.util.Optional
@param Page page
@param Person other
@param List<Message> messages
@param Optional<String> older
!{var url = "messages/" + other.id();}
@template.layout(page = page, title = other.name(), section = "messages", content = @`
  <header class="row">@template.face(person = other)<h1 class="grow">@template.name(person = other)</h1></header>
  <section class="card stack">
    <div class="talk" tabindex="0">
      <div id="talk" class="stack" role="log" data-live>
        @if(older.isPresent())<a class="button" href="${older.get()}">${page.say("older")}</a>@endif
        @if(messages.isEmpty())<p class="faint">${page.say("message.private")}</p>@endif
        @for(Message message : messages)
          !{var mine = !message.id().author().equals(other.id());}
          <div class="bubble ${mine ? "mine" : ""}">
            <div class="prose">${Markdown.of(message.text())}</div>
            <div class="row faint">
              <span>@template.time(page = page, at = message.id().time())</span>
              @if(mine)@template.deed(page = page, action = url + "/" + message.id() + "/delete", label = "delete", style = "quiet", confirm = page.say("message.delete.sure"))@endif
            </div>
          </div>
        @endfor
      </div>
    </div>
    <form id="message" class="row" method="post" action="${url}">
      <textarea class="grow" name="text" rows="2" maxlength="${Messages.MAX_CHARS}" required autofocus placeholder="${page.say("message.text")}" aria-label="${page.say("message")}"></textarea>
      <button class="primary">${page.say("send")}</button>
    </form>
  </section>
`)
