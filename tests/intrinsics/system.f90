! The command line, the environment, clocks and commands: each acts once and all ranks agree.
! ARGS: first 2nd
! ENV: GREETING=hello
program system_calls
  implicit none
  real(8) :: copies(6), seconds
!HPF$ DISTRIBUTE copies(BLOCK)
  character(len=3) :: short
  character(len=300) :: text
  character(len=8) :: date
  integer :: length, status, count, rate, values(8), today(3)
  integer(8) :: ticks, wide_rate, wide_max
  real :: times(2), total

  print *, command_argument_count(), iargc()
  call get_command_argument(1, short, length, status)
  print *, short, length, status
  call get_command_argument(3, status=status)
  call getarg(2, short)
  call get_command(text, length)
  print *, short, status > 0, text(length-8:length)
  call get_environment_variable('GREETING ', text, length, status)
  call getenv('GREETING', short)
  print *, trim(text), length, status, short
  call get_environment_variable('NOT_SET_ANYWHERE', status=status)
  print *, status

  call execute_command_line('echo once >> log.txt; exit 3', exitstat=status, cmdstat=count)
  call system('echo twice >> log.txt')
  call rename('log.txt', 'moved.txt')
  inquire (file='moved.txt', size=length)
  print *, status, count, length, unlink('moved.txt'), unlink('moved.txt') /= 0
  print *, getcwd(text), text(1:1), hostnm(text), chdir('.')

  call system_clock(count, rate)
  call system_clock(ticks, wide_rate, wide_max)
  print *, rate, wide_rate, wide_max
  call check_agreement(dble(ticks))
  call cpu_time(seconds)
  call check_agreement(seconds)
  total = etime(times)
  call check_agreement(dble(total + times(1)))
  call dtime(times, total)
  call check_agreement(dble(total + second() + secnds(0.0)) + time() + getpid())
  call date_and_time(date, values=values)
  call check_agreement(dble(values(8)))
  read (date, '(i4)') count
  call idate(today)
  print *, count == values(1), today(3) >= count
  call exit(0)
  print *, 'not reached'

contains

  subroutine check_agreement(value)
    real(8), intent(in) :: value
    copies = value
    print *, value >= 0, maxval(copies) == minval(copies)
  end subroutine check_agreement
end program system_calls
