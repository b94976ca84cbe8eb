! The NAS kernel EP: Gaussian deviates by the polar method, counted in square annuli.
! Communication: none but the final reductions.
! Usage: ep [CLASS], with CLASS one of S W A B C. The time goes to standard error.
program ep
  implicit none
  integer, parameter :: dp = kind(1.d0), long = selected_int_kind(18)
  integer, parameter :: class_bits(5) = (/ 24, 25, 28, 30, 32 /)   ! of the number of pairs
  real(dp), parameter :: class_sums(2,5) = reshape((/ &
       -3.247834652034740d3, -6.958407078382297d3, -2.863319731645753d3, -6.320053679109499d3, &
       -4.295875165629892d3, -1.580732573678431d4,  4.033815542441498d4, -2.660669192809235d4, &
        4.764367927995374d4, -8.084072988043731d4 /), (/ 2, 5 /))
  integer(long), parameter :: multiplier = 5_long**13, seed = 271828183
  ! A batch is a stretch of the one random sequence. It is taken "width" pairs at a time.
  integer, parameter :: width = 256, depth = 256

  integer(long), allocatable :: start(:)
!HPF$ DISTRIBUTE start(BLOCK)
  integer(long) :: state(width), hop(width), leap, annuli(0:9), clock(2), rate
  real(dp) :: x(width), y(width), t(width), scale(width), sx, sy
  integer :: class, batches, b, row, i, ring
  character(len=8) :: word

  word = 'S'
  if (command_argument_count() > 0) call get_command_argument(1, word)
  class = index('SWABC', word(1:1))
  if (class == 0 .or. len_trim(word) /= 1) error stop 'the class must be one of S W A B C'
  batches = int(2_long**class_bits(class)/(width*depth))
  allocate (start(batches))

  call system_clock(clock(1), rate)
  forall (b = 1:batches) start(b) = times(seed, power(2_long*width*depth*(b - 1)))
  forall (i = 1:width) hop(i) = power(2_long*i - 1)
  leap = power(2_long*width)
  sx = 0
  sy = 0
  annuli = 0
!HPF$ INDEPENDENT, NEW(state, x, y, t, scale, row, i, ring), REDUCTION(sx, sy, annuli)
  do b = 1, batches
    state = times(start(b), hop)
    do row = 1, depth
      x = centred(state)
      y = centred(times(state, multiplier))
      state = times(state, leap)
      t = x**2 + y**2
      scale = sqrt(2*abs(log(t))/t)
      do i = 1, width
        if (t(i) > 1) cycle
        sx = sx + x(i)*scale(i)
        sy = sy + y(i)*scale(i)
        ring = int(max(abs(x(i)), abs(y(i)))*scale(i))
        annuli(ring) = annuli(ring) + 1
      end do
    end do
  end do
  call system_clock(clock(2))

  print '(2a)', ' NAS EP, class ', trim(word)
  print '(a, i0)', ' Gaussian pairs = ', sum(annuli)
  print '(a, 2es20.11)', ' Sums =', sx, sy
  print '(a, 10(1x, i0))', ' Counts =', annuli
  write (0, '(a, f12.6)') ' Time in seconds = ', real(clock(2) - clock(1), dp)/rate
  if (any(abs((/ sx, sy /)/class_sums(:,class) - 1) > 1d-8)) error stop 'Verification = FAILED'
  print '(a)', ' Verification = SUCCESSFUL'

contains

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

  elemental real(dp) function centred(number)
    integer(long), intent(in) :: number
    centred = number*0.5_dp**45 - 1
  end function centred
end program ep
