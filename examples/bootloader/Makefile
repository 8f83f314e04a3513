# make app.bin    an application for the Cortex-M4 below, to be signed into update.bin
# make qemu       a Cortex-M4 in QEMU checks update.bin, and starts it
# make            ./boot, which checks an update on this machine
# make simulate   an ATmega2560 in simavr checks update.bin
LEAFSIGN ?= $(firstword $(wildcard node_modules/leafsign ../node_modules/leafsign) ../..)
KEY ?= release.pub
UPDATE ?= update.bin
BOARD ?= example
MIN_COUNTER ?= 0
# For `leafsign c-verifier`, such as --smallest.
OPTIONS ?=

FLAGS = -std=gnu99 -Os -Wall -Wextra -ffunction-sections -fdata-sections -DBOARD='"$(BOARD)"' $(CFLAGS)
ARM_CC = arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb --specs=nano.specs -nostartfiles -Wl,--gc-sections
AVR_STAGING = 0x8000

# A changed KEY or BOARD touches no file, so everything is built each time.
.PHONY: boot verifier cortex_m.elf qemu boot.elf flash.hex simulate

boot: verifier
	$(CC) $(FLAGS) host.c boot.c leafsign_verify.c -o $@

verifier:
	@test -f "$(LEAFSIGN)/dist/cli/main.js" || { echo "Give the folder of the leafsign package as LEAFSIGN=" >&2; exit 1; }
	node "$(LEAFSIGN)/dist/cli/main.js" c-verifier --pub "$(KEY)" --out . $(OPTIONS)

app.bin: app.c mps2.h
	$(ARM_CC) $(FLAGS) -Tcortex_m.ld -Wl,--defsym=PROGRAM=0x20010000 app.c -o app.elf
	arm-none-eabi-objcopy -O binary app.elf $@

cortex_m.elf: verifier
	$(ARM_CC) $(FLAGS) -Tcortex_m.ld -Wl,--defsym=PROGRAM=0 cortex_m.c leafsign_verify.c -o $@

# The two addresses are UPDATE_SLOT and STORED_COUNTER in mps2.h.
qemu: cortex_m.elf
	qemu-system-arm -M mps2-an386 -display none -serial stdio -no-reboot -kernel cortex_m.elf \
	  -device loader,file="$(UPDATE)",addr=0x40000,force-raw=on \
	  -device loader,data=$(MIN_COUNTER),data-len=8,addr=0x3f000

boot.elf: verifier
	avr-gcc -mmcu=atmega2560 -mcall-prologues -mrelax -Wl,--gc-sections $(FLAGS) \
	  -DSTAGING=$(AVR_STAGING)ul -DMIN_COUNTER=$(MIN_COUNTER) avr.c boot.c leafsign_verify.c -o $@

flash.hex: boot.elf
	avr-objcopy -O binary --gap-fill 0xff --pad-to $(AVR_STAGING) boot.elf flash.bin
	cat "$(UPDATE)" >> flash.bin
	avr-objcopy -I binary -O ihex flash.bin $@

simulate: flash.hex
	simavr -m atmega2560 -f 16000000 flash.hex
