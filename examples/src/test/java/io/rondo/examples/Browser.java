package io.rondo.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.awaitility.core.ConditionTimeoutException;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The machine's own Chromium, which can reach nothing but loopback. */
final class Browser implements AutoCloseable {
  private static final String SCREENSHOTS = System.getProperty("rondo.screenshots", "");
  private static final int PHONE_WIDTH = 360;
  private static final int DESK_WIDTH = 1040;

  private final ChromeDriver driver;
  private final String faintText;
  private Window current;

  Browser(Path profile) throws IOException {
    faintText = Resources.toString(Resources.getResource("faint-text.js"), UTF_8);
    Optional<File> chromium = onPath("chromium");
    Optional<File> chromedriver = onPath("chromedriver");
    assumeTrue(chromium.isPresent() && chromedriver.isPresent(), "needs chromium and chromedriver");
    System.setProperty("SE_OFFLINE", "true");
    System.setProperty("SE_AVOID_STATS", "true");
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(chromium.get())
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--hide-scrollbars",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--user-data-dir=" + profile)
            .setExperimentalOption(
                "prefs",
                Map.of(
                    "intl.accept_languages",
                    "en",
                    "download.default_directory",
                    profile.toString()));
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(chromedriver.get()).build(),
            options);
  }

  private static Optional<File> onPath(String program) {
    return Splitter.on(File.pathSeparator)
        .splitToStream(System.getenv("PATH"))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst();
  }

  Window open(String url) {
    driver.switchTo().newWindow(WindowType.WINDOW);
    current = new Window(driver.getWindowHandle());
    current.resize(DESK_WIDTH, 720);
    return current.visit(url);
  }

  /** One person's window. Each step waits until the page allows it. */
  final class Window {
    private final String handle;

    private Window(String handle) {
      this.handle = handle;
    }

    private ChromeDriver front() {
      if (!equals(current)) {
        driver.switchTo().window(handle);
        current = this;
      }
      return driver;
    }

    Window visit(String url) {
      front().get(url);
      return this;
    }

    String url() {
      return front().getCurrentUrl();
    }

    Object evaluate(String expression) {
      return front().executeScript("return " + expression);
    }

    String text() {
      return (String) evaluate("document.body.innerText");
    }

    Window sees(String text) {
      return until("'" + text + "'", () -> text().contains(text));
    }

    Window finds(String condition) {
      return until(condition, () -> Boolean.TRUE.equals(evaluate(condition)));
    }

    Window type(String selector, CharSequence... keys) {
      return until(selector, () -> act(By.cssSelector(selector), field -> field.sendKeys(keys)));
    }

    /** As {@link #type}, in one stroke. */
    Window paste(String selector, String text) {
      return until(
          selector,
          () ->
              act(
                  By.cssSelector(selector),
                  field -> driver.executeScript("arguments[0].value = arguments[1]", field, text)));
    }

    /** Clicks the last control that has the text, and waits for the page if it leads to one. */
    Window click(String text) {
      return press(text)
          .finds(
              "!document.leaving && document.readyState == 'complete' || !!document.querySelector('[role=alert]')");
    }

    /** As {@link #click}, and does not wait. */
    Window press(String text) {
      String control =
          "//*[self::a or self::button or self::summary or self::label or self::option]";
      By last = By.xpath("(" + control + "[.//text()[normalize-space()='" + text + "']])[last()]");
      until(
          text,
          () ->
              act(
                  last,
                  found -> {
                    driver.executeScript(
                        "document.leaving = arguments[0].matches('a, button')", found);
                    found.click();
                  }));
      return this;
    }

    private boolean act(By locator, Consumer<WebElement> action) {
      action.accept(front().findElement(locator));
      return true;
    }

    private Window until(String what, Callable<Boolean> condition) {
      try {
        await()
            .atMost(User.LIMIT)
            .pollInSameThread()
            .pollDelay(Duration.ZERO)
            .pollInterval(Duration.ofMillis(25))
            .ignoreExceptionsInstanceOf(WebDriverException.class)
            .until(condition);
      } catch (ConditionTimeoutException e) {
        throw new AssertionError("no " + what + " in:\n" + text(), e);
      }
      return this;
    }

    /** Checks that the page fits a phone, and saves pictures of it if they were asked for. */
    Window look(String name) {
      for (int width : List.of(PHONE_WIDTH, DESK_WIDTH)) {
        resize(width, 720);
        assertThat((Long) evaluate("document.documentElement.scrollWidth"))
            .as(name)
            .isLessThanOrEqualTo(width);
        picture(name + "-" + width, width);
      }
      return isReadable(name);
    }

    /** Checks the contrast of the page's text in dark mode and in light. */
    private Window isReadable(String name) {
      for (String scheme : List.of("dark", "light")) {
        front()
            .executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of(
                    "features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
        picture(name + "-" + scheme, DESK_WIDTH);
        assertThat((List<?>) driver.executeScript(faintText)).as("%s, %s", name, scheme).isEmpty();
      }
      return this;
    }

    private void picture(String name, int width) {
      if (!SCREENSHOTS.isEmpty()) {
        resize(width, ((Long) evaluate("document.documentElement.scrollHeight")).intValue());
        save(name + ".png");
        resize(width, 720);
      }
    }

    private void resize(int width, int height) {
      front()
          .executeCdpCommand(
              "Emulation.setDeviceMetricsOverride",
              Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    private void save(String file) {
      try {
        Files.write(Path.of(SCREENSHOTS, file), driver.getScreenshotAs(OutputType.BYTES));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @Override
  public void close() {
    driver.quit();
  }
}
