/* Runs a flash image in simavr, with its USART on a pseudo-terminal whose path it prints. Linux
 * only.
 *
 *   simavr_board CHIP FLASH_FILE EEPROM_FILE BOOTLOADER_ADDRESS
 *
 * It works as fast as it can and waits in real time, until its input closes. With a bootloader (0
 * means none), opening the terminal resets the chip, as on an Arduino. Both files are always
 * current, so killing this is a power cut. */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <simavr/avr_eeprom.h>
#include <simavr/avr_flash.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define HERTZ 16000000
#define CYCLES_PER_BYTE (HERTZ / 11520)
#define CYCLES_PER_LOOK (HERTZ / 1000)
#define MOST_LAG_NS 50000000
enum { EERE = 1, EEPE = 2, EEMPE = 4, READ_FUSES = 0x09, HIGH_FUSE_AT = 3 };
enum { UCSR0A = 0xc0, U2X0 = 2, UBRR0L = 0xc4 };

static avr_t *avr;
static avr_irq_t *receiver;
static uint32_t bootloader;
static int terminal, far_end, watcher, users;
static avr_cycle_count_t owed_cycles;
static uint8_t wire[4096], hidden_by_fuse;
static ssize_t wire_bytes, wire_at;
static struct {
  const avr_eeprom_t *unit;
  uint8_t *cells, *writing, value;
} eeprom;

static avr_io_t *unit_named(const char *kind) {
  for (avr_io_t *unit = avr->io_port; unit; unit = unit->next) {
    if (!strcmp(unit->kind, kind)) return unit;
  }
  return NULL;
}

static avr_cycle_count_t finish_write(avr_t *chip, avr_cycle_count_t when, void *unused) {
  (void)chip, (void)when, (void)unused;
  if (eeprom.writing) *eeprom.writing = eeprom.value;
  eeprom.writing = NULL;
  return 0;
}

/* Replaces simavr's EEPROM, which writes at once. A cell holds noise while it is being written. */
static void control_eeprom(avr_t *chip, avr_io_addr_t address, uint8_t bits, void *unused) {
  (void)unused;
  const avr_eeprom_t *unit = eeprom.unit;
  uint8_t *data = chip->data + unit->r_eedr;
  uint8_t *cell =
      eeprom.cells + (chip->data[unit->r_eearh] << 8 | chip->data[unit->r_eearl]) % unit->size;
  if (bits & EERE) *data = *cell;
  if ((bits & EEPE) && (chip->data[address] & EEMPE) && !eeprom.writing) {
    const uint8_t mode = bits >> 4 & 3, has_modes = unit->eepm[0].reg != 0;
    eeprom.value = mode == 0 ? *data : mode == 1 ? 0xff : *data & *cell;
    eeprom.writing = cell;
    *cell = (uint8_t)rand();
    avr_cycle_timer_register_usec(chip, !has_modes ? 8500 : mode ? 1800 : 3400, finish_write, NULL);
  }
  chip->data[address] = bits & ~(EERE | EEPE | (bits & EEPE ? EEMPE : 0));
}

static uint8_t poll_eeprom(avr_t *chip, avr_io_addr_t address, void *unused) {
  (void)unused;
  /* Hurries a polling loop along. */
  if (eeprom.writing) chip->cycle += 100;
  return (chip->data[address] & ~EEPE) | (eeprom.writing ? EEPE : 0);
}

static avr_cycle_count_t hide_fuses(avr_t *chip, avr_cycle_count_t when, void *unused) {
  (void)when, (void)unused;
  chip->flash[HIGH_FUSE_AT] = hidden_by_fuse;
  return 0;
}

/* simavr's LPM never reads the fuses, so the high one stands in flash for a few cycles. */
static void show_fuses(avr_t *chip, avr_io_addr_t address, uint8_t bits, void *unused) {
  (void)unused;
  if (bits != READ_FUSES) return;
  hidden_by_fuse = chip->flash[HIGH_FUSE_AT];
  chip->flash[HIGH_FUSE_AT] = bootloader ? 0xd8 : 0xd9;
  chip->data[address] = 0;
  avr_cycle_timer_register(chip, 5, hide_fuses, NULL);
}

/* The host's speed. Linux's termios2 has it as a number, but its header clashes with termios.h. */
static uint32_t host_baud(void) {
  struct {
    uint32_t flags[4];
    uint8_t line, characters[19];
    uint32_t input_speed, output_speed;
  } settings;
  return ioctl(terminal, _IOR('T', 0x2a, settings), &settings) ? 0 : settings.output_speed;
}

/* Bootloaders differ in speed, and one hears nothing of a host that is set to another. */
static int is_wrong_speed(void) {
  if (!bootloader || avr->pc < bootloader) return 0;
  const uint32_t baud = HERTZ / (avr->data[UCSR0A] & U2X0 ? 8 : 16) / (avr->data[UBRR0L] + 1);
  return abs((int)(baud - host_baud())) > (int)baud / 20;
}

/* Bootloaders wait without sleeping, as do erased flash and a jump to itself. */
static int is_spinning(void) {
  const int opcode = avr->flash[avr->pc] | avr->flash[avr->pc + 1] << 8;
  return bootloader && (avr->pc >= bootloader || opcode == 0xffff || opcode == 0xcfff);
}

static void send_to_host(avr_irq_t *irq, uint32_t value, void *unused) {
  (void)irq, (void)unused;
  const uint8_t byte = (uint8_t)value;
  /* As on a wire, a byte that nobody takes is lost. */
  if (users && write(terminal, &byte, 1) != 1) return;
}

/* The pin's reset flag keeps a bootloader waiting for a programmer. */
static void press_reset(void) {
  finish_write(avr, 0, NULL);
  avr_reset(avr);
  avr_regbit_set(avr, avr->reset_flags.extrf);
  wire_at = wire_bytes = 0;
}

static void follow_users(void) {
  struct inotify_event event;
  while (read(watcher, &event, sizeof event) == sizeof event) {
    if (event.mask & IN_OPEN) {
      if (!users++ && bootloader) press_reset();
    } else if (users && !--users) {
      /* A real port forgets both of these at its last close. */
      ioctl(far_end, TIOCNXCL);
      tcflush(far_end, TCIFLUSH);
    }
  }
}

static int64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* Pays back the time that the chip has spent waiting, unless the host has something to say. */
static void look_at_host(void) {
  static int64_t due;
  const int is_receiving = wire_at < wire_bytes;
  const int64_t now = nanoseconds();
  due += (int64_t)(owed_cycles * 1000000000 / HERTZ);
  if (is_receiving || due < now - MOST_LAG_NS) due = now;
  const struct timespec owed = {0, due > now ? (long)(due - now) : 0};
  struct pollfd ends[] = {{STDIN_FILENO, POLLIN, 0}, {watcher, POLLIN, 0}, {terminal, POLLIN, 0}};
  char ignored;
  owed_cycles = 0;
  ppoll(ends, 3, &owed, NULL);
  if (ends[0].revents && read(STDIN_FILENO, &ignored, 1) != 1) exit(0);
  if (ends[2].revents) due = now;
  if (ends[1].revents) follow_users();
  if (ends[2].revents && !is_receiving) {
    wire_bytes = read(terminal, wire, sizeof wire);
    wire_at = is_wrong_speed() ? wire_bytes : 0;
  }
}

static void note_sleep(avr_t *chip, avr_cycle_count_t cycles) {
  (void)chip;
  owed_cycles += cycles;
}

static void open_terminal(void) {
  struct termios raw;
  if (openpty(&terminal, &far_end, NULL, NULL, NULL) || tcgetattr(far_end, &raw)) err(1, "openpty");
  cfmakeraw(&raw);
  tcsetattr(far_end, TCSANOW, &raw);
  fcntl(terminal, F_SETFL, O_NONBLOCK);
  watcher = inotify_init1(IN_NONBLOCK);
  if (inotify_add_watch(watcher, ttyname(far_end), IN_OPEN | IN_CLOSE) < 0) err(1, "inotify");
  uint32_t no_flags = 0;
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_flags);
  receiver = avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_INPUT);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT),
                          send_to_host, NULL);
}

static uint8_t *map_file(const char *path, size_t bytes) {
  /* simavr reads one word past the end of flash. */
  void *room = mmap(NULL, bytes + 2, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  void *memory =
      mmap(room, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, open(path, O_RDWR), 0);
  if (memory == MAP_FAILED) err(1, "%s", path);
  return memory;
}

static void attach_memories(const char *flash_file, const char *eeprom_file) {
  avr->flash = map_file(flash_file, avr->flashend + 1);
  eeprom.unit = (const avr_eeprom_t *)unit_named("eeprom");
  eeprom.cells = map_file(eeprom_file, eeprom.unit->size);
  avr->io[AVR_DATA_TO_IO(eeprom.unit->r_eecr)].w.c = control_eeprom;
  avr_register_io_read(avr, eeprom.unit->r_eecr, poll_eeprom, NULL);
  const avr_flash_t *flash = (const avr_flash_t *)unit_named("flash");
  avr_register_io_write(avr, flash->r_spm, show_fuses, NULL);
}

int main(int argc, char **argv) {
  if (argc != 5) errx(2, "usage: simavr_board CHIP FLASH_FILE EEPROM_FILE BOOTLOADER_ADDRESS");
  avr = avr_make_mcu_by_name(argv[1]);
  if (!avr || avr_init(avr)) errx(2, "simavr has no %s", argv[1]);
  avr->frequency = HERTZ;
  avr->sleep = note_sleep;
  avr->pc = avr->reset_pc = bootloader = (uint32_t)strtoul(argv[4], NULL, 0);
  avr->codeend = avr->flashend;
  srand((unsigned)getpid());
  attach_memories(argv[2], argv[3]);
  open_terminal();
  printf("%s\n", ttyname(far_end));
  fflush(stdout);

  for (avr_cycle_count_t looked = 0, received = 0;;) {
    const int state = avr_run(avr);
    if (state == cpu_Crashed || state == cpu_Done) errx(1, "the chip stopped at 0x%x", avr->pc);
    /* Erased flash runs on into Optiboot, which calls it again. simavr can't let a stack wrap. */
    if (!avr->pc) avr->data[R_SPH] = avr->ramend >> 8, avr->data[R_SPL] = (uint8_t)avr->ramend;
    if (wire_at < wire_bytes && avr->cycle - received >= CYCLES_PER_BYTE) {
      avr_raise_irq(receiver, wire[wire_at++]);
      received = avr->cycle;
    }
    if (avr->cycle - looked < CYCLES_PER_LOOK) continue;
    if (is_spinning()) owed_cycles = CYCLES_PER_LOOK;
    look_at_host();
    looked = avr->cycle;
  }
}
