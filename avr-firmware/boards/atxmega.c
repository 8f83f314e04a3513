/* The ATxmega128A1 on its 32 MHz oscillator, with USART C0 on PC2 and PC3, as on the Xplain. */
#include "chip.h"
#include <avr/pgmspace.h>

#define EEPROM_AT(at) ((volatile uint8_t *)(MAPPED_EEPROM_START + (at)))

uint8_t hal_chip(void) { return HAL_ATXMEGA128A1; }

INLINE void wait_for_nvm(void) { loop_until_bit_is_clear(NVM.STATUS, NVM_NVMBUSY_bp); }

static void run_nvm_command(uint8_t command, uint16_t address) {
  NVM.ADDR0 = (uint8_t)address;
  NVM.ADDR1 = (uint8_t)(address >> 8);
  NVM.ADDR2 = 0;
  NVM.CMD = command;
  _PROTECTED_WRITE(NVM_CTRLA, NVM_CMDEX_bm);
  wait_for_nvm();
  /* Any other command changes what LPM reads. */
  NVM.CMD = NVM_CMD_NO_OPERATION_gc;
}

uint8_t hal_has_bootloader(void) {
  run_nvm_command(NVM_CMD_READ_FUSES_gc, 2);
  return !(NVM.DATA0 & NVM_FUSES_BOOTRST_bm);
}

void chip_start(void) {
  const uint8_t oscillators = OSC_RC32MEN_bm | OSC_RC2MEN_bm | OSC_RC32KEN_bm;
  OSC.CTRL |= oscillators;
  while ((OSC.STATUS & oscillators) != oscillators) continue;
  _PROTECTED_WRITE(CLK_CTRL, CLK_SCLKSEL_RC32M_gc);
  /* Trims the fast oscillator against the 32 kHz one, which keeps the baud rate true. By an
   * erratum of the A1, neither DFLL works unless both, and both oscillators, are enabled. */
  DFLLRC2M.CTRL = DFLL_ENABLE_bm;
  DFLLRC32M.CTRL = DFLL_ENABLE_bm;
  CLK.RTCCTRL = CLK_RTCSRC_ULP_gc | CLK_RTCEN_bm;
  RTC.CTRL = RTC_PRESCALER_DIV1_gc;
  TCC0.PER = F_CPU / 1000 - 1;
  TCC0.INTCTRLA = TC_OVFINTLVL_LO_gc;
  TCC0.CTRLA = TC_CLKSEL_DIV1_gc;
  PORTC.OUTSET = PIN3_bm;
  PORTC.DIRSET = PIN3_bm;
  /* 32 MHz / (16 (131 / 8 + 1)) is 115,108 baud. The scale, -3, is in two's complement. */
  USARTC0.BAUDCTRLB = 0xd0;
  USARTC0.BAUDCTRLA = 131;
  USARTC0.CTRLC = USART_CMODE_ASYNCHRONOUS_gc | USART_PMODE_DISABLED_gc | USART_CHSIZE_8BIT_gc;
  USARTC0.CTRLA = USART_RXCINTLVL_LO_gc;
  USARTC0.CTRLB = USART_RXEN_bm | USART_TXEN_bm;
  PMIC.CTRL = PMIC_LOLVLEN_bm;
  wait_for_nvm();
  NVM.CTRLB = NVM_EEMAPEN_bm;
}

void chip_start_sending(void) { USARTC0.CTRLA = USART_RXCINTLVL_LO_gc | USART_DREINTLVL_LO_gc; }

ISR(TCC0_OVF_vect) { board_milliseconds++; }

ISR(USARTC0_RXC_vect) { ring_add(&board_input, USARTC0.DATA); }

ISR(USARTC0_DRE_vect) {
  USARTC0.DATA = ring_take(&board_output);
  if (!ring_held(&board_output)) USARTC0.CTRLA = USART_RXCINTLVL_LO_gc;
}

/* The fast oscillator's count at the next tick of the ultra-low-power one. */
uint8_t hal_jitter(void) {
  const uint8_t tick = RTC.CNTL;
  while (RTC.CNTL == tick) continue;
  return TCC0.CNTL;
}

void hal_eeprom_read(uint16_t at, uint8_t *out, uint8_t count) {
  while (count--) *out++ = *EEPROM_AT(at++);
}

/* A store to mapped EEPROM loads the page buffer, and a command changes only the loaded bytes. */
void hal_eeprom_write(uint16_t at, const uint8_t *in, uint8_t count) {
  while (count) {
    uint8_t all_before = 0xff, all_after = 0xff;
    do {
      const uint8_t before = *EEPROM_AT(at), after = *in++;
      if (before == after) continue;
      *EEPROM_AT(at) = after;
      all_before &= before;
      all_after &= after;
    } while (at++, --count && at % EEPROM_PAGE_SIZE);
    if (all_after != 0xff) {
      run_nvm_command(all_before == 0xff ? NVM_CMD_WRITE_EEPROM_PAGE_gc
                                         : NVM_CMD_ERASE_WRITE_EEPROM_PAGE_gc,
                      at - 1);
    } else if (all_before != 0xff) {
      run_nvm_command(NVM_CMD_ERASE_EEPROM_PAGE_gc, at - 1);
      run_nvm_command(NVM_CMD_ERASE_EEPROM_BUFFER_gc, 0);
    }
  }
}

/* The state's pages are in the application table section, which has lock bits of its own. */
INLINE uint32_t page_address(uint8_t page) {
  return APPTABLE_SECTION_START + (uint32_t)page * HAL_FLASH_PAGE_BYTES;
}

void hal_flash_read(uint8_t page, uint16_t at, uint8_t *out, uint8_t count) {
  for (uint32_t address = page_address(page) + at; count--;) *out++ = pgm_read_byte_far(address++);
}

/* SPM works only from the boot section, and the rest of flash, the interrupt handlers included,
 * cannot be read until it is done. So this does their receiving and counting meanwhile. */
__attribute__((section(".boot"), noinline, noclone)) static void
run_spm(uint8_t command, uint32_t address, uint16_t word) {
  cli();
  NVM.CMD = command;
  __asm__ __volatile__(
      "out %[rampz], %C[address]\n\t"
      "movw r30, %A[address]\n\t"
      "movw r0, %[word]\n\t"
      "out %[ccp], %[signature]\n\t"
      "spm\n\t"
      "clr r1\n\t"
      "out %[rampz], r1"
      :
      : [rampz] "I"(_SFR_IO_ADDR(RAMPZ)), [ccp] "I"(_SFR_IO_ADDR(CCP)), [address] "r"(address),
        [word] "r"(word), [signature] "r"((uint8_t)CCP_SPM_gc)
      : "r0", "r30", "r31");
  while (NVM.STATUS & NVM_NVMBUSY_bm) {
    if (USARTC0.STATUS & USART_RXCIF_bm) ring_add(&board_input, USARTC0.DATA);
    if (TCC0.INTFLAGS & TC0_OVFIF_bm) {
      TCC0.INTFLAGS = TC0_OVFIF_bm;
      board_milliseconds++;
    }
  }
  NVM.CMD = NVM_CMD_NO_OPERATION_gc;
  sei();
}

void hal_flash_erase(uint8_t page) { run_spm(NVM_CMD_ERASE_APP_PAGE_gc, page_address(page), 0); }

void hal_flash_program(uint8_t page, const uint8_t *in) {
  for (uint16_t at = 0; at < HAL_FLASH_PAGE_BYTES; at += 2) {
    run_spm(NVM_CMD_LOAD_FLASH_BUFFER_gc, at, (uint16_t)in[at + 1] << 8 | in[at]);
  }
  run_spm(NVM_CMD_WRITE_APP_PAGE_gc, page_address(page), 0);
}
