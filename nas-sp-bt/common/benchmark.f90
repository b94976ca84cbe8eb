! The command line, the clock and the report of a run.
module benchmark
  use constants
  implicit none
  private
  public :: read_command_line, wall_time, report_time

  character(len=5), parameter :: class_letters = 'SWABC'

contains

  ! Read CLASS [STEPS] and announce the run. The class is its position in class_letters.
  subroutine read_command_line(name, class_points, class_steps, class, steps)
    character(len=*), intent(in) :: name
    integer, intent(in) :: class_points(5), class_steps(5)
    integer, intent(out) :: class, steps
    character(len=32) :: word
    integer :: status

    if (command_argument_count() > 2) call stop_with_usage
    call get_command_argument(1, word)
    class = index(class_letters, word(1:1))
    if (class == 0 .or. len_trim(word) /= 1) call stop_with_usage

    steps = class_steps(class)
    if (command_argument_count() == 2) then
      call get_command_argument(2, word)
      read (word, '(i32)', iostat=status) steps
      if (status /= 0 .or. steps < 1) call stop_with_usage
    end if

    print '(4a)', ' NAS ', name, ', class ', class_letters(class:class)
    print '(a, i0)', ' Points per axis = ', class_points(class)
    print '(a, i0)', ' Steps = ', steps
  end subroutine read_command_line

  subroutine stop_with_usage
    write (0, '(a)') 'arguments: CLASS [STEPS], with CLASS one of S W A B C and STEPS at least 1'
    stop 2
  end subroutine stop_with_usage

  ! Seconds since some fixed moment.
  real(dp) function wall_time()
    integer(selected_int_kind(18)) :: count, rate

    call system_clock(count, rate)
    wall_time = real(count, dp) / real(rate, dp)
  end function wall_time

  subroutine report_time(seconds)
    real(dp), intent(in) :: seconds

    print '(a, f12.6)', ' Time in seconds = ', seconds
  end subroutine report_time

end module benchmark
