! The NAS kernel IS: ranking integer keys ten times, with two keys changed each time.
! Communication: a REDUCTION into a distributed table, and a prefix sum along it.
! Usage: is [CLASS], with CLASS one of S W A B C. The time goes to standard error.
program is
  implicit none
  integer, parameter :: dp = kind(1.d0), long = selected_int_kind(18), rounds = 10
  integer, parameter :: class_key_bits(5) = (/ 16, 20, 23, 25, 27 /)
  integer, parameter :: class_range_bits(5) = (/ 11, 16, 19, 21, 23 /)
  ! In round r the key at "probe" has the rank  probe_rank + drift*(r - lag).
  integer, parameter :: probe(5,5) = reshape((/ &
       48427, 17148, 23627, 62548, 4431,            357773, 934767, 875723, 898999, 404505, &
       2112377, 662041, 5336171, 3642833, 4250760,  41869, 812306, 5102857, 18232239, 26860214, &
       44172927, 72999161, 74326391, 129606274, 21736814 /), (/ 5, 5 /))
  integer, parameter :: probe_rank(5,5) = reshape((/ &
       0, 18, 346, 64917, 65463,                    1249, 11698, 1039987, 1043896, 1048018, &
       104, 17523, 123928, 8288932, 8388264,        33422937, 10244, 59149, 33135281, 99, &
       61147, 882988, 266290, 133997595, 133525895 /), (/ 5, 5 /))
  integer, parameter :: drift(5,5) = reshape((/ 1, 1, 1, -1, -1,  1, 1, -1, -1, -1, &
       1, 1, 1, -1, -1,  -1, 1, 1, -1, 1,  1, 1, 1, -1, -1 /), (/ 5, 5 /))
  integer, parameter :: lag(5,5) = reshape((/ 0, 0, 0, 0, 0,  2, 2, 0, 0, 0, &
       1, 1, 1, 1, 1,  0, 0, 0, 0, 0,  0, 0, 0, 0, 0 /), (/ 5, 5 /))
  integer(long), parameter :: multiplier = 5_long**13, seed = 314159265

  integer, allocatable :: key(:), sorted(:)
  integer, allocatable :: upto(:)   ! how many keys are no greater than each value
!HPF$ DISTRIBUTE (BLOCK) :: key, upto
!HPF$ ALIGN sorted(i) WITH key(i)
  integer(long) :: clock(2), rate
  integer :: class, n, range, round, passed
  character(len=8) :: word

  word = 'S'
  if (command_argument_count() > 0) call get_command_argument(1, word)
  class = index('SWABC', word(1:1))
  if (class == 0 .or. len_trim(word) /= 1) error stop 'the class must be one of S W A B C'
  n = 2**class_key_bits(class)
  range = 2**class_range_bits(class)
  allocate (key(0:n-1), upto(-1:range-1))
  call make_keys

  call rank_keys(1)   ! the benchmark does not time this one
  passed = 0
  call system_clock(clock(1), rate)
  do round = 1, rounds
    call rank_keys(round)
    passed = passed + probes_in_place(round)
  end do
  call system_clock(clock(2))
  if (ranks_sort_keys()) passed = passed + 1

  print '(2a)', ' NAS IS, class ', trim(word)
  print '(a, i0)', ' Keys = ', n
  print '(a, i0)', ' Checks passed = ', passed
  write (0, '(a, f12.6)') ' Time in seconds = ', real(clock(2) - clock(1), dp)/rate
  if (passed /= 5*rounds + 1) error stop 'Verification = FAILED'
  print '(a)', ' Verification = SUCCESSFUL'

contains

  subroutine rank_keys(round)
    integer, intent(in) :: round
    integer :: i, value

    key(round) = round
    key(round + rounds) = range - round
    upto = 0
!HPF$ INDEPENDENT, REDUCTION(upto)
    do i = 0, n - 1
      upto(key(i)) = upto(key(i)) + 1
    end do
    do value = 0, range - 1
      upto(value) = upto(value) + upto(value-1)
    end do
  end subroutine rank_keys

  integer function probes_in_place(round)
    integer, intent(in) :: round
    integer :: p

    probes_in_place = 0
    do p = 1, 5
      if (upto(key(probe(p,class)) - 1) == &
          probe_rank(p,class) + drift(p,class)*(round - lag(p,class))) &
           probes_in_place = probes_in_place + 1
    end do
  end function probes_in_place

  ! Whether the ranks give an ascending sequence with the same members as the keys.
  logical function ranks_sort_keys()
    integer :: value, place

    allocate (sorted(0:n-1))
    sorted = -1
!HPF$ INDEPENDENT, NEW(place)
    do value = 0, range - 1
      do place = upto(value-1), upto(value) - 1
        sorted(place) = value
      end do
    end do
    ranks_sort_keys = all(sorted(:n-2) <= sorted(1:)) .and. &
                      sum(fingerprint(sorted)) == sum(fingerprint(key))
  end function ranks_sort_keys

  elemental integer(long) function fingerprint(value)
    integer, intent(in) :: value
    fingerprint = mod(int(value, long)**2 + value, 1000000007_long)
  end function fingerprint

  ! Each key is the mean of four successive random numbers. A run of keys starts where it belongs.
  subroutine make_keys
    integer, parameter :: run = 1024
    integer(long) :: state, total
    integer :: first, i, draw

!HPF$ INDEPENDENT, NEW(state, total, i, draw)
    do first = 0, n - 1, run
      state = times(seed, power(4_long*first))
      do i = first, first + run - 1
        total = 0
        do draw = 1, 4
          state = times(state, multiplier)
          total = total + state
        end do
        key(i) = int(ishft(total, class_range_bits(class) - 48))
      end do
    end do
  end subroutine make_keys

  ! The product modulo 2**46, in halves so that nothing overflows.
  elemental integer(long) function times(a, b)
    integer(long), intent(in) :: a, b
    integer(long), parameter :: half = 2_long**23 - 1
    times = iand(ishft(iand(ishft(a, -23)*iand(b, half) + iand(a, half)*ishft(b, -23), half), 23) &
                 + iand(a, half)*iand(b, half), 2_long**46 - 1)
  end function times

  ! The factor that advances the sequence by n numbers.
  pure integer(long) function power(n)
    integer(long), intent(in) :: n
    integer :: bit
    power = 1
    do bit = 40, 0, -1
      power = times(power, power)
      if (btest(n, bit)) power = times(power, multiplier)
    end do
  end function power
end program is
